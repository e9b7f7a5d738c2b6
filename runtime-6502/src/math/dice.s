; The source of every roll: a 32-bit xorshift generator with the shifts 8, 9 and 23.

.segment "ZEROPAGE"
dice_state: .res 4
dice_mask: .res 1

.segment "RULES"

; Out: A = the next random byte, with N and Z set by it.  Destroys X, Y.
.proc dice_byte
    lda dice_state
    bne @left_8
    ora dice_state+1
    ora dice_state+2
    ora dice_state+3
    bne @low_byte
    inc dice_state          ; 0 would stay 0 for ever
@low_byte:
    lda dice_state
@left_8:                    ; the middle bytes go to Y and X, which frees their places
    eor dice_state+1
    tay
    lda dice_state+1
    eor dice_state+2
    tax
    lda dice_state+2
    eor dice_state+3
    sta dice_state+3
@right_9:
    lsr
    sta dice_state+2
    txa
    ror
    sta dice_state+1
    tya
    ror
    eor dice_state
    sta dice_state
    tya
    eor dice_state+1
    sta dice_state+1
@left_23:                   ; the low nine bits, one place to the right, land in the top two bytes
    lsr
    lda dice_state
    ror
    tay
    txa
    bcc @third
    eor #$80
@third:
    eor dice_state+2
    sta dice_state+2
    tya
    eor dice_state+3
    sta dice_state+3
    rts
.endproc

; In: A = a mask, with Z set by it.  Out: A = random bits within the mask.  Destroys X, Y.
; A mask of 0 leaves the generator as it is.
.proc dice_bits
    beq @done
    sta dice_mask
    jsr dice_byte
    and dice_mask
@done:
    rts
.endproc

; In: A = the highest face.  Out: A and math_c = 0 to that, every face equally likely; carry set.
; Draws as many bits as the face has until they fit, so a highest face of 0 draws nothing.
; Destroys X, Y, math_a, math_b.
.proc roll_byte
    sta math_a
    tax
    beq @drawn
    lda #0
@widen_mask:
    sec
    rol
    cmp math_a
    bcc @widen_mask
    sta math_b
@draw:
    jsr dice_byte
    and math_b
    cmp math_a
    bcc @drawn
    bne @draw
@drawn:
    sta math_c
    sec
    rts
.endproc
