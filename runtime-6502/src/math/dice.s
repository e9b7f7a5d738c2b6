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
    bne @left_8
    inc dice_state          ; 0 would stay 0 for ever
@left_8:
.repeat 3, i
    lda dice_state+3-i
    eor dice_state+2-i
    sta dice_state+3-i
.endrepeat
@right_9:
    lda dice_state+3
    lsr
    tax
    lda dice_state+2
    ror
    tay
    lda dice_state+1
    ror
    eor dice_state
    sta dice_state
    txa
    eor dice_state+2
    sta dice_state+2
    tya
    eor dice_state+1
    sta dice_state+1
@left_23:                   ; the low nine bits, one place to the right, land in the top two bytes
    lsr
    lda dice_state
    ror
    tax
    lda #0
    ror
    eor dice_state+2
    sta dice_state+2
    txa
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
@drawn:
    sta math_c
    ldx math_a
    cpx math_c
    bcc @draw
    rts
.endproc
