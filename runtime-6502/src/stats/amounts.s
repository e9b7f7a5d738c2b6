; Reads the sheet: from its exact fractions to whole numbers in `amount`.

.segment "CODE"

; In: A = the top byte that is set in `amount`.  Extends its sign from WIDTH bytes to four.
.proc amount_extend
    asl
    lda #0
    adc #$ff
    eor #$ff
.repeat 4 - ::WIDTH, i
    sta amount+WIDTH+i
.endrepeat
    rts
.endproc

.proc amount_negate
    sec
.repeat 4, i
    lda #0
    sbc amount+i
    sta amount+i
.endrepeat
    rts
.endproc

; In: X = a stat.  Out: `amount` = its numerator.  Keeps X.
.proc stat_numerator
.repeat ::WIDTH, i
    lda my_value+i,x
    sta amount+i
.endrepeat
    jmp amount_extend
.endproc

; In: X = a stat.  Out: `amount` = its value, rounded.
.proc stat_rounded
    jsr stat_numerator
    jmp numerator_rounded
.endproc

; In: X = a stat.  Out: `amount` = what traits and limits add to its base, rounded.
.proc stat_gain
.repeat ::WIDTH, i
    lda my_base+i,x
    sta amount+i
.endrepeat
    jsr amount_extend
    ldy #3
@copy:
    lda amount,y
    sta math_a,y
    dey
    bpl @copy
.repeat 2, i
    lda stat_base_factor+i,x
    sta math_b+i
.endrepeat
    jsr multiply_4_2        ; keeps X
    jsr stat_numerator
    sec
.repeat 4, i
    lda amount+i
    sbc math_c+i
    sta amount+i
.endrepeat
    jmp numerator_rounded
.endproc

; In: X = a stat, `amount` = a numerator of it.  Out: `amount` rounded half away from zero.
.proc numerator_rounded
    lda stat_denominator,x
    sta math_b
    lda stat_denominator+1,x
    sta math_b+1
    bne @fraction
    ldy math_b
    dey
    beq @done
@fraction:
    lda amount+3
    php
    bpl @divide
    jsr amount_negate
@divide:
    lda math_b+1
    lsr
    tay
    lda math_b
    ror
    clc
    adc amount
    sta math_a
    tya
    adc amount+1
    sta math_a+1
.repeat 2, i
    lda #0
    adc amount+2+i
    sta math_a+2+i
.endrepeat
    ora math_a+2
    ora math_b+1
    bne @long
    jsr divide_short
    jmp @quotient
@long:
    jsr divide_4_2
@quotient:
.repeat 4, i
    lda math_a+i
    sta amount+i
.endrepeat
    plp
    bpl @done
    jmp amount_negate
@done:
    rts
.endproc

; Divides two bytes of math_a by one of math_b. Most stats are that small, and a new level rounds several.
.proc divide_short
    lda math_a+1
    ldx #0
    cmp math_b
    bcs @high_byte
    stx math_a+1            ; the quotient fits a byte, so the high byte is the first remainder
    bcc @byte
@high_byte:
    txa
    inx
    jsr @byte
    dex
@byte:                      ; math_a,x becomes a byte of the quotient, and A is the remainder
    ldy #8
@next_bit:
    asl math_a,x
    rol
    bcs @subtract
    cmp math_b
    bcc @count
@subtract:
    sbc math_b
    inc math_a,x
@count:
    dey
    bne @next_bit
    rts
.endproc
