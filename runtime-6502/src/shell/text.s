; Lines of text. Each has a row of its own, and the compiler has checked that it fits there.
;
; A text is screen codes, ended by END_OF_TEXT. The font leaves the SHOW_ codes unused; each is
; followed by its argument.

SHOW_NUMBER     = $fa           ; the argument is the number's address in the zero page
SHOW_SIGNED     = $fb           ; the same, with a + unless it is negative
SHOW_SPACES     = $fc           ; the argument is how many
SHOW_KEY        = $fd           ; the argument is an action, or past those the number of a name
SHOW_NAME       = $fe           ; the argument is the address of a name's number, or 0 for `phrase`
END_OF_TEXT     = $ff

.segment "RODATA"
screen_row_low:
.repeat SCREEN_ROWS, i
    .byte <(SCREEN + i * SCREEN_COLUMNS)
.endrepeat
screen_row_high:
.repeat SCREEN_ROWS, i
    .byte >(SCREEN + i * SCREEN_COLUMNS)
.endrepeat

; No number reaches the last.
powers_of_ten_low:  .byte <100, <1000, <10000, $ff
powers_of_ten_high: .byte >100, >1000, >10000, $ff

.segment "CODE"

; In: X = a text.  Blanks its row.  Destroys A, X, Y.
.proc text_erase
    jsr text_select_row
    jmp text_blank_rest
.endproc

; In: X = a text.  Out: `row` is its row and screen_row points there, Y = 0.  Keeps X.
.proc text_select_row
.if ::HAS_MESSAGES
    ldy message_row
    cpx #LINES_WITH_ROWS
    bcs @known
.endif
    ldy text_row,x
@known:
    sty row
    lda screen_row_low,y
    sta screen_row
    lda screen_row_high,y
    sta screen_row+1
    ldy #0
    rts
.endproc

; In: Y = the length of the text now in `row`.  Blanks what is left of the one before.
.proc text_blank_rest
    ldx row
    lda row_lengths,x
    sta column
    tya
    sta row_lengths,x
    lda #' '
    bne @test
@blank:
    sta (screen_row),y
    iny
@test:
    cpy column
    bcc @blank
    rts
.endproc

; In: X = a text.  Replaces its row with it.  Destroys A, X, Y.
; Y indexes both the text and the row. A value is two bytes of the text, so `text` moves unless it takes two columns.
.proc text_show
    jsr text_select_row
    lda text_low,x
    sta text
    lda text_high,x
    sta text+1
    bne @read               ; no text lies in the zero page
@units:
    ora #'0'
    inc text
    bne @put
    inc text+1
@put:
    sta (screen_row),y
    iny
@read:
    lda (text),y
    bpl @put
    cmp #SHOW_NUMBER
    bcc @put
    bne @other
    iny
    lda (text),y
    dey
    tax
@number:
    lda 1,x
    bne @long
    lda 0,x
    cmp #100
    bcs @long
@below_100:
    cmp #10
    bcc @units
@tens:                      ; carry is set
    ldx #'0' - 1
@take_ten:
    inx
    sbc #10
    bcs @take_ten
    adc #'0' + 10
    pha
    txa
    sta (screen_row),y
    iny
    pla
    bne @put
@signed:
    tax
    lda 1,x
    bmi @long
    lda #'+'
    jsr text_insert
    jmp @number
@long:
    jsr text_start_number
    bcc @below_100
    bcs @tens
@other:
    cmp #END_OF_TEXT
    beq text_blank_rest
    tax
    iny
    lda (text),y
    dey
    cpx #SHOW_SIGNED
    beq @signed
    sty column
    jsr text_show_words
    tya
    eor #$ff
    clc
    adc column
    adc #3                  ; 2 less the columns that they took; carry is clear if that is negative
    bcc @move
    inc text+1
    clc
@move:
    adc text
    sta text
    bcs @read
    dec text+1
    bcc @read
.endproc

; In: A = a screen code, Y = a column.  Shows it, and keeps the text in step with the next column.  Keeps X.
.proc text_insert
    sta (screen_row),y
    iny
    lda text
    bne @back
    dec text+1
@back:
    dec text
    rts
.endproc

; In: X = a signed 16-bit number's address, Y = a column.  Inserts any minus, and all digits but the last two.
; Out: A = those two; carry is set if there were others.
.proc text_start_number
    lda 0,x
    sta number
    lda 1,x
    bpl @measure
    lda #'-'
    jsr text_insert
    sec
    lda #0
    sbc number
    sta number
    lda #0
    sbc 1,x
@measure:
    sta number+1
    ldx #$ff                ; counts the powers of ten that the number reaches
@next_power:
    inx
    lda number
    cmp powers_of_ten_low,x
    lda number+1
    sbc powers_of_ten_high,x
    bcs @next_power
    txa
    beq @done
@next_digit:
    lda #'0' - 1
    sta counter
    lda number
    sec
@take:
    sta number
    inc counter
    sbc powers_of_ten_low-1,x
    pha
    lda number+1
    sbc powers_of_ten_high-1,x
    bcc @put
    sta number+1
    pla
    bcs @take
@put:
    pla
    lda counter
    jsr text_insert
    dex
    bne @next_digit
    sec
@done:
    lda number
    rts
.endproc

; In: X = SHOW_SPACES, SHOW_KEY or SHOW_NAME, A = its argument, Y and `column` = a column.  Out: Y = the column after it.
.proc text_show_words
    cpx #SHOW_KEY
    bcc @spaces
    beq @key
    tax
.if ::HAS_MESSAGES
    beq text_show_phrase
.endif
.if ::HAS_MANY_NAMES
    jmp text_show_one_of_many
.else
    lda 0,x
    tax
    jmp text_show_name
.endif
@spaces:
    tax
@space:
    lda #' '
    jsr @put
    dex
    bne @space
    rts
@key:
    tax
.if ::HAS_SHARED_WORDS
    cpx #ACTIONS
    bcs text_show_name
.endif
    lda key_table,x
    jsr key_name
    bmi @character
    txa
    clc
    adc #FIRST_KEY_NAME
    tax
    jmp text_show_name
@character:
    jsr key_glyph
@put:
    sta (screen_row),y
    iny
    rts
.endproc

.if ::HAS_MESSAGES
; Shows the packed text at `phrase` in `column`.  Out: Y = the column after it.
.proc text_show_phrase
    lda #0
    sta line_length
    sta ink
    lda phrase
    ldx phrase+1
    jsr print
    ldy column
    ldx #0
    beq @test
@put:
    lda line,x
    sta (screen_row),y
    iny
    inx
@test:
    cpx line_length
    bne @put
    rts
.endproc
.endif

; In: X = a name, Y and `column` = a column.  Out: Y = the column after it.
.proc text_show_name
    lda name_low,x
    sec
    sbc column
    sta pointer
    lda name_high,x
    jmp text_show_pointed_at
.endproc

.if HAS_MANY_NAMES
; In: X = the address of a name's number.  Shows it in `column`.  Out: Y = the column after it.
.proc text_show_one_of_many
    lda 0,x
    asl
    tay
    lda 1,x
    rol
    adc #>many_names        ; carry is clear: the number is far below 32768
    sta pointer+1
    lda #<many_names
    sta pointer
    lda (pointer),y
    sec
    sbc column
    tax
    iny
    lda (pointer),y
    stx pointer
    ldy column
    jmp text_show_pointed_at
.endproc
.endif

; In: Y = a column, `pointer` and A = a name's address less Y, but for the borrow in carry.  Out: Y = the column after it.
.proc text_show_pointed_at
    sbc #0
    sta pointer+1
    bcs @read               ; no name lies in the zero page
@put:
    sta (screen_row),y
    iny
@read:
    lda (pointer),y
    bpl @put
    cmp #END_OF_TEXT
    bne @put
    rts
.endproc
