; Lines of text. Each has a row of its own, and the compiler has checked that it fits there.
;
; A text is screen codes, ended by END_OF_TEXT. The font leaves the SHOW_ codes unused; each is
; followed by its argument.

SHOW_SPACES     = $fa           ; the argument is how many
SHOW_NUMBER     = $fb           ; the argument is the number's address in the zero page
SHOW_SIGNED     = $fc           ; the same, with a + unless it is negative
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

POWERS_OF_TEN = 3
powers_of_ten_low:  .byte <100, <1000, <10000
powers_of_ten_high: .byte >100, >1000, >10000

.segment "CODE"

; In: X = a text.  Blanks its row.  Destroys A, X, Y.
.proc text_erase
    jsr text_select_row
    jmp text_blank_rest
.endproc

; In: X = a text.  Out: `row` is its row and screen_row points there, Y = 0.  Keeps X.
.proc text_select_row
    ldy text_row,x
.if ::HAS_MESSAGES
    bpl @known
    ldy message_row
@known:
.endif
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
; Y indexes both the text and the row, so `text` moves whenever a value puts the two out of step.
.proc text_show
    jsr text_select_row
    lda text_low,x
    sta text
    lda text_high,x
    sta text+1
    bne @read               ; no text lies in the zero page
@put:
    sta (screen_row),y
    iny
@read:
    lda (text),y
    bpl @put
    cmp #SHOW_SPACES
    bcc @put
    cmp #END_OF_TEXT
    beq text_blank_rest
    pha
    iny
    lda (text),y
    tax
    tya
    dey
    sec
    adc text
    sta text
    bcc @show
    inc text+1
@show:
    pla
    jsr text_show_value
    tya
    eor #$ff                ; subtracts Y
    sec
    adc text
    sta text
    bcs @read
    dec text+1
    bcc @read
.endproc

; In: A = a SHOW_ code, X = its argument, Y = a column.  Out: Y = the column after it.
.proc text_show_value
    cmp #SHOW_NUMBER
    beq text_show_number
    bcc @spaces
    cmp #SHOW_KEY
    beq @key
    bcc text_show_signed
.if ::HAS_MESSAGES
    txa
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
    lda #' '
    jsr @put
    dex
    bne @spaces
    rts
@key:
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
; In: Y = a column.  Shows the packed text at `phrase`.  Out: Y = the column after it.
.proc text_show_phrase
    sty column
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

; In: X = a name, Y = a column.  Out: Y = the column after it.
.proc text_show_name
    lda name_low,x
    sta pointer
    lda name_high,x
    sta pointer+1
    jmp text_show_pointed_at
.endproc

.if HAS_MANY_NAMES
; In: X = the address of a name's number, Y = a column.  Out: Y = the column after it.
.proc text_show_one_of_many
    sty column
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
    tax
    iny
    lda (pointer),y
    sta pointer+1
    stx pointer
    ldy column
    jmp text_show_pointed_at
.endproc
.endif

; In: `pointer` = a name, Y = a column.  Out: Y = the column after it.
.proc text_show_pointed_at
    ldx #0
    beq @read
@put:
    sta (screen_row),y
    iny
    inc pointer
    bne @read
    inc pointer+1
@read:
    lda (pointer,x)
    cmp #END_OF_TEXT
    bne @put
    rts
.endproc

; As text_show_number, with a + unless the number is negative.
.proc text_show_signed
    lda 1,x
    bmi text_show_number
    lda #'+'
    sta (screen_row),y
    iny
    jmp text_show_number
.endproc

; In: X = a signed 16-bit number's address, Y = a column.  Out: Y = the column after it.
.proc text_show_number
    lda 0,x
    sta number
    lda 1,x
    bpl @digits
    lda #'-'
    sta (screen_row),y
    iny
    sec
    lda #0
    sbc number
    sta number
    lda #0
    sbc 1,x
@digits:                    ; A is the high byte, and has set Z
    bne @long
    lda number
    cmp #10
    bcc @units
    cmp #100
    bcc @tens
    lda #0
@long:
    sta number+1
    ldx #0                  ; counts the powers of ten that the number reaches
@measure:
    inx
    cpx #POWERS_OF_TEN
    beq @next_digit
    lda number
    cmp powers_of_ten_low,x
    lda number+1
    sbc powers_of_ten_high,x
    bcs @measure
@next_digit:
    dex
    bmi @below_100
    lda #'0'
    sta counter
@take:
    lda number
    sec
    sbc powers_of_ten_low,x
    pha
    lda number+1
    sbc powers_of_ten_high,x
    bcc @put
    sta number+1
    pla
    sta number
    inc counter
    bne @take
@put:
    pla
    lda counter
    sta (screen_row),y
    iny
    bne @next_digit
@below_100:
    lda number
@tens:
    ldx #'0' - 1
    sec
@take_ten:
    inx
    sbc #10
    bcs @take_ten
    adc #10
    sta number
    txa
    sta (screen_row),y
    iny
    lda number
@units:
    ora #'0'
    sta (screen_row),y
    iny
    rts
.endproc
