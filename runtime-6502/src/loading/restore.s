; Gives an unpacked game its true form, in which it would have packed less well. This travels packed, after the game.
;
; The code has been dealt into streams. Stream 0 has the opcodes, and operand_stream names the one that has each
; opcode's operand, or 0. Those from FIRST_WIDE_STREAM on have operands of two bytes.

.segment "CODE"

; In: Y = 0.
.proc restore
    lda #<CODE_START
    sta unpack_to
    lda #>CODE_START
    sta unpack_to+1
@instruction:
    ldx #0
    jsr stream_copy
    tax
    lda operand_stream,x
    beq @is_whole
    tax
    cpx #FIRST_WIDE_STREAM
    bcc @last_byte
    jsr stream_copy
@last_byte:
    jsr stream_copy
@is_whole:
    lda unpack_to
    cmp #<CODE_END
    lda unpack_to+1
    sbc #>CODE_END
    bcc @instruction

    ldx #MIRRORED_PAGES     ; the reversed glyphs were packed as their differences from the plain ones
@plain:
    lda FONT,y
@difference:
    eor REVERSED_GLYPHS,y
@reversed:
    sta REVERSED_GLYPHS,y
    iny
    bne @plain
    inc @plain+2
    inc @difference+2
    inc @reversed+2
    dex
    bne @plain
    rts
.endproc

; In: X = a stream.  Out: A = its next byte, which has been added to the code.
.proc stream_copy
    lda stream_low,x
    sta unpack_from
    lda stream_high,x
    sta unpack_from+1
    inc stream_low,x
    bne @copy
    inc stream_high,x
@copy:
    lda (unpack_from),y
    sta (unpack_to),y
    inc unpack_to
    bne @done
    inc unpack_to+1
@done:
    rts
.endproc
