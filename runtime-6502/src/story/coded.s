; Unpacks the texts of a game that has many. Each is a string of Huffman codes, with the highest bit first.
;
; A code stands for a row of three tables. If coded_highs has ATOM_MARK there, coded_first has a symbol of print.s,
; or 0 for the end. Any other row is a pair of rows: their low bytes are in coded_first and coded_second, and
; coded_highs has four more bits for each.
;
; Rows are in the order of their codes. For each length, code_count is how many codes have it, and code_end is the
; row after their last.

.if ::HAS_CODED_TEXTS

NO_BITS_LEFT    = $80
NO_ROW_LEFT     = $ff

.segment "BSS"
code_bits:      .res 1          ; what is left of the last byte, and a 1 below that
row_highs:      .res 1

.segment "CODE"

; Prints the text at `text`.
.proc print_coded
    lda #NO_BITS_LEFT
@next:
    sta code_bits
    jsr code_read
    lda code_bits               ; a variable's text has bits of its own
    pha
    jsr coded_row_print
    pla
    bcc @next
    rts
.endproc

; Out: Y and X = the row of the next code.
.proc code_read
    ldx #0                      ; its length so far
    stx pointer                 ; how far it is past the last code of that length
    stx pointer+1
@next_bit:
    asl code_bits
    bne @add_bit
    ldy #0
    lda (text),y
    inc text
    bne @refill
    inc text+1
@refill:
    sec
    rol
    sta code_bits
@add_bit:
    rol pointer
    rol pointer+1
    inx
    lda pointer
    sec
    sbc code_count_low-1,x
    sta pointer
    lda pointer+1
    sbc code_count_high-1,x
    sta pointer+1
    bcs @next_bit
    lda pointer
    adc code_end_low-1,x
    tay
    lda pointer+1
    adc code_end_high-1,x
    tax
    rts
.endproc

; In: Y and X = a row.  Out: carry set if it ends the text.  The second halves of pairs wait on the stack.
.proc coded_row_print
    lda #NO_ROW_LEFT
    pha
@row:
    txa
    clc
    adc #>coded_highs
    sta pointer+1
    lda #<coded_highs
    sta pointer
    lda (pointer),y
    sta row_highs
    cmp #ATOM_MARK
    beq @first
    txa
    adc #>coded_second          ; carry is cleared by the compare
    sta pointer+1
    lda #<coded_second
    sta pointer
    lda (pointer),y
    pha
    lda row_highs
    and #$0f
    pha
@first:
    txa
    clc
    adc #>coded_first
    sta pointer+1
    lda #<coded_first
    sta pointer
    lda (pointer),y
    tay
    lda row_highs
    cmp #ATOM_MARK
    beq @symbol
    lsr
    lsr
    lsr
    lsr
    tax
    jmp @row
@symbol:
    tya
    beq @end
    jsr print_symbol
    pla
    bmi @done
    tax
    pla
    tay
    jmp @row
@done:
    clc
    rts
@end:
    pla
    sec
    rts
.endproc

.endif
