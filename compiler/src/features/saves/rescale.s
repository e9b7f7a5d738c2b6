; Carries a numerator over from the denominator of the build that saved it.

.segment "CODE"

; In: `amount`; scale_was and scale_is = 1 less than the two denominators.  Out: `amount`, rounded towards zero.
.proc numerator_rescaled ; cold
    lda scale_was
    cmp scale_is
    bne @differs
    lda scale_was+1
    cmp scale_is+1
    beq @done
@differs:
    lda amount+3
    php
    bpl @multiply
    jsr amount_negate
@multiply:
    ldx #3
@load:
    lda amount,x
    sta math_a,x
    dex
    bpl @load
    ldx scale_is
    ldy scale_is+1
    jsr denominator_load
    jsr multiply_4_2
    ldx #3
@product:
    lda math_c,x
    sta math_a,x
    dex
    bpl @product
    ldx scale_was
    ldy scale_was+1
    jsr denominator_load
    jsr divide_4_2
    ldx #3
@quotient:
    lda math_a,x
    sta amount,x
    dex
    bpl @quotient
    plp
    bpl @done
    jmp amount_negate
@done:
    rts
.endproc

; In: X and Y = 1 less than a denominator.  Out: math_b = the denominator.
.proc denominator_load ; cold
    inx
    bne @store
    iny
@store:
    stx math_b
    sty math_b+1
    rts
.endproc
