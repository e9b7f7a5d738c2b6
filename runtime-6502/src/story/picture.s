; Pictures in a dialogue. They are printed as lines, so they page as text does.
;
; A picture is runs of two bytes: a length times 16 plus an ink, then a glyph. A 1 ends a row, and a 0 the picture.

.segment "BSS"
run_left:   .res 1

.segment "CODE"

; In: A and X = a picture.  Shows it as a paragraph that does not wait.
.proc picture_show ; cold
    sta script_data
    stx script_data+1
    lda #0
    jsr paragraph_start
@next_run:
    jsr picture_byte
    sta ink                     ; colour RAM drops the length
    tax
    beq @done
    lsr a
    lsr a
    lsr a
    lsr a
    bne @run
    jsr print_newline
    jmp @next_run
@run:
    sta run_left
    jsr picture_byte
@next_cell:
    pha
    jsr print_glyph
    pla
    dec run_left
    bne @next_cell
    beq @next_run
@done:
    inx
    stx is_unread
    lda #INK_COLOUR
    sta ink
    rts
.endproc

.proc picture_byte ; cold
    ldy #0
    lda (script_data),y
    inc script_data
    bne @done
    inc script_data+1
@done:
    rts
.endproc
