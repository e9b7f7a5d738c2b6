; Unpacks text, wraps it at spaces, and draws it in an area of the screen.
;
; A text is symbols, ended by 0. From 1 come number variables, then keys, then text variables, then glyphs,
; then pairs of earlier symbols. symbol_first holds the low byte of the address, the glyph, or the first of the pair.
; In a game with much text, coded.s gives the symbols instead, and none is a pair.

.segment "ZEROPAGE"
line_length:    .res 1
ink:            .res 1
area:           .res 1
lines_printed:  .res 1

.segment "BSS"
line:           .res SCREEN_COLUMNS + 1
line_inks:      .res SCREEN_COLUMNS + 1
line_rest:      .res 1
lines_skipped:  .res 1          ; the lines before the page that is shown
area_pauses:    .res 1          ; if not 0, a full area calls page_turn; otherwise it drops further lines

.if ::HAS_SCENERY
line_width:     .res 1
.endif

.segment "CODE"

; In: X = an area, A = the ink.  Blanks the area and prints from its top, with no pauses.
.proc area_open ; cold
    sta ink
    stx area
    lda #0
    sta line_length
    sta lines_skipped
    sta area_pauses
.if ::HAS_SCENERY
    jsr area_place
    lda area_width,x
    sta line_width
.endif
    jmp area_clear
.endproc

.if ::HAS_SCENERY
; Out: X = the area's place in its tables.  Keeps A, Y.
.proc area_place
    pha
    lda area
    clc
    adc window
    tax
    pla
    rts
.endproc
.endif

.proc area_clear
.if ::HAS_SCENERY
    jsr area_place
.else
    ldx area
.endif
    lda area_lines,x
    sta lines_printed
@next_row:
    dec lines_printed
    lda lines_printed
    jsr area_select_row
.if ::HAS_SCENERY
    jsr area_place
    ldy area_width,x
    dey
    lda #' '
.else
    lda #' '
    ldy #SCREEN_COLUMNS-1
.endif
@blank:
    sta (screen_row),y
    dey
    bpl @blank
    lda lines_printed
    bne @next_row
    rts
.endproc

; In: A = a line of the area.  Out: screen_row and colour_row point at it.
.proc area_select_row
.if ::HAS_SCENERY
    jsr area_place
.else
    ldx area
.endif
    clc
    adc area_top,x
    tax
    lda screen_row_low,x
.if ::HAS_SCENERY
    ldy window
    beq @is_plain
    ora #1                  ; for the frame: no row starts at an odd address
@is_plain:
.endif
    sta screen_row
    sta colour_row
    lda screen_row_high,x
    sta screen_row+1
    eor #>(SCREEN ^ COLOUR_RAM)
    sta colour_row+1
    rts
.endproc

; In: A and X = a text. It may be called from within a text.
.proc print
    tay
    lda text
    pha
    lda text+1
    pha
    sty text
    stx text+1
.if ::HAS_QUICK_TEXTS
    tya
    sec
    sbc #<quick_texts
    tay
    txa
    sbc #>quick_texts
    cpy #<QUICK_BYTES
    sbc #>QUICK_BYTES
    bcs @is_packed
    jsr print_quick
    jmp @restore
@is_packed:
.endif
.if ::HAS_CODED_TEXTS
    jsr print_coded
.else
@next:
    ldy #0
    lda (text),y
    beq @done
    inc text
    bne @print
    inc text+1
@print:
    jsr print_symbol
    jmp @next
@done:
.endif
@restore:
    pla
    sta text+1
    pla
    sta text
    rts
.endproc

.if ::HAS_QUICK_TEXTS
; Prints the screen codes at `text`, up to END_OF_TEXT.
.proc print_quick
@start:
    ldx line_length
    ldy #0
@next:
    lda (text),y
    cmp #END_OF_TEXT
    beq @done
.if ::HAS_SCENERY
    cpx line_width
.else
    cpx #SCREEN_COLUMNS
.endif
    bcs @wrap
    sta line,x
    lda ink
    sta line_inks,x
    inx
    iny
    bne @next
@wrap:
    stx line_length
    tax
    tya
    adc text                ; carry is set by the compare, and passes this glyph
    sta text
    bcc @print
    inc text+1
@print:
    txa
    jsr print_glyph
    jmp @start
@done:
    stx line_length
    rts
.endproc
.endif

; In: A = a symbol.
.proc print_symbol
    tax
    lda symbol_first-1,x
    cpx #FIRST_GLYPH_SYMBOL
    bcc @variable
    cpx #LAST_GLYPH_SYMBOL
    beq @glyph
    bcs @pair
@glyph:
.if ::HAS_LINE_BREAKS
    cmp #LINE_BREAK
    bne @visible
    jmp print_newline
@visible:
.endif
    jmp print_glyph
@pair:
    tay
    lda pair_second-1-LAST_GLYPH_SYMBOL,x
    pha
    tya
    jsr print_symbol
    pla
    jmp print_symbol
@variable:
    sta pointer
    lda variable_high-1,x
    sta pointer+1
    ldy #0
    lda (pointer),y
    cpx #FIRST_TEXT_SYMBOL
    bcs @text
    cpx #FIRST_KEY_SYMBOL
    bcs print_key
    ldy #3
@load:
    lda (pointer),y
    sta amount,y
    dey
    bpl @load
    jmp print_amount
@text:
    sta amount
    iny
    lda (pointer),y
    beq @unset
    tax
    lda amount
    jmp print
@unset:
    lda #'?'
    jmp print_glyph
.endproc

; In: A = a key.  Prints what the title screen calls it.
.proc print_key ; cold
    jsr key_name
    bpl @named
    jsr key_glyph
    jmp print_glyph
@named:
    lda name_low+FIRST_KEY_NAME,x
    sta pointer
    lda name_high+FIRST_KEY_NAME,x
    sta pointer+1
    ldy #0
@next:
    sty amount
    lda (pointer),y
    cmp #END_OF_TEXT
    beq @done
    jsr print_glyph
    ldy amount
    iny
    bne @next
@done:
    rts
.endproc

; Prints `amount` in decimal.
.proc print_amount ; cold
    lda #0                  ; below the digits on the stack
    pha
    sta math_b+1
    lda #10
    sta math_b
    ldy amount+3
    bpl @magnitude
    jsr amount_negate
@magnitude:
    ldx #3
@copy:
    lda amount,x
    sta math_a,x
    dex
    bpl @copy
@next_digit:
    jsr divide_4_2          ; keeps Y and math_b
    lda math_c
    ora #'0'
    pha
    lda math_a
    ora math_a+1
    ora math_a+2
    ora math_a+3
    bne @next_digit
    tya
    bpl @next_glyph
    lda #'-'
@put:
    jsr print_glyph
@next_glyph:
    pla
    bne @put
    rts
.endproc

; In: A = a column.  Prints one space, and more until that column is reached.
.proc print_tab ; cold
    pha
    lda #' '
    jsr print_glyph
    pla
    cmp line_length
    beq @done
    bcs print_tab
@done:
    rts
.endproc

; In: A = a screen code.
.proc print_glyph
    ldx line_length
    sta line,x
    lda ink
    sta line_inks,x
    inc line_length
.if ::HAS_SCENERY
    cpx line_width
.else
    cpx #SCREEN_COLUMNS
.endif
    bcc @done
@find_space:
    lda line,x
    cmp #' '
    beq @break
    dex
    bne @find_space
.if ::HAS_SCENERY
    ldx line_width          ; one word fills the line
.else
    ldx #SCREEN_COLUMNS
.endif
    txa
    bne @draw
@break:
    txa
    inx
@draw:
    stx line_rest
    jsr line_draw
    ldx line_rest
    ldy #0
    beq @test
@carry_over:
    lda line,x
    sta line,y
    lda line_inks,x
    sta line_inks,y
    inx
    iny
@test:
.if ::HAS_SCENERY
    cpx line_width
    bcc @carry_over
    beq @carry_over
.else
    cpx #SCREEN_COLUMNS + 1
    bne @carry_over
.endif
    sty line_length
@done:
    rts
.endproc

.proc print_newline
    lda line_length
    ldx #0
    stx line_length
    jmp line_draw
.endproc

; In: A = how many glyphs of `line` to draw.
.proc line_draw
    pha
    lda area_pauses
    beq @place
    lda lines_printed
.if ::HAS_SCENERY
    jsr area_place
    cmp area_lines,x
.else
    cmp #BODY_LINES
.endif
    bcc @place
    jsr page_turn
@place:
    pla
    tay
    lda lines_printed
    inc lines_printed
    sec
    sbc lines_skipped
    bcc @done
.if ::HAS_SCENERY
    jsr area_place
.else
    ldx area
.endif
    cmp area_lines,x
    bcs @done
.if ::HAS_SCENERY
    sty column
    jsr area_select_row
    ldy column
    lda is_revealing
    beq @copy
    jmp line_reveal
.else
    jsr area_select_row
.endif
@copy:
    dey
    bmi @done
    lda line,y
    sta (screen_row),y
    lda line_inks,y
    sta (colour_row),y
    jmp @copy
@done:
    rts
.endproc
