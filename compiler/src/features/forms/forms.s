; Puts the line that has been printed into any row of the screen.

.segment "CODE"

; In: A = a column.  Makes the line that long, by adding spaces or by cutting it.
.proc print_to
    ldx line_length
    sta line_length
    lda #' '
    bne @test
@pad:
    sta line,x
    inx
@test:
    cpx line_length
    bcc @pad
    rts
.endproc

; In: X = a row, A = a column.  Fills the row from there with the line and with spaces, and starts a new line.
.proc line_put
    sta column
.if ::HAS_SCENERY
    sec                     ; for the frame
.else
    clc
.endif
    adc screen_row_low,x
    sta screen_row
    sta colour_row
    lda screen_row_high,x
    adc #0
    sta screen_row+1
    eor #>(SCREEN ^ COLOUR_RAM)
    sta colour_row+1
    lda #FORM_COLUMNS - 1
    sec
    sbc column
    tay
    lda #' '
@blank:
    cpy line_length
    bcc @copy
    sta (screen_row),y
    dey
    bpl @blank
    bmi @done
@copy:
    lda line,y
    sta (screen_row),y
    cmp #' '                ; padding has no ink
    beq @next
    lda line_inks,y
    sta (colour_row),y
@next:
    dey
    bpl @copy
@done:
    iny
    sty line_length
    sty lines_printed
    rts
.endproc
