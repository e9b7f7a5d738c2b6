; Reads the sheet: from its exact fractions to whole numbers in `amount`.

.segment "CODE"

; In: A = the top byte that is set in `amount`.  Extends its sign from WIDTH bytes to four.
.proc amount_extend
    ora #$7f
    bmi @extend
    lda #0
@extend:
.repeat 4 - ::WIDTH, i
    sta amount+WIDTH+i
.endrepeat
    rts
.endproc

; Keeps Y.
.proc amount_negate
    ldx #<-4
    sec
@next:
    lda #0
    sbc amount+4,x          ; the sum wraps round within the zero page
    sta amount+4,x
    inx
    bne @next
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
    jsr stat_numerator
    lda stat_base_factor,x
    sta math_b
    lda stat_base_factor+1,x
    sta math_b+1
    stx math_c
    ldy #16
@next_bit:                  ; takes the base times that factor from the value
    lsr math_b+1
    ror math_b
    bcc @double
    ldx #<-4
@subtract:
    lda amount+4,x
    sbc math_a+4,x
    sta amount+4,x
    inx
    bne @subtract
@double:
    asl math_a
.repeat 3, i
    rol math_a+1+i
.endrepeat
    dey
    bne @next_bit
    ldx math_c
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
    beq @quotient           ; always
@long:
    jsr divide_4_2
@quotient:
    ldx #3
@copy:
    lda math_a,x
    sta amount,x
    dex
    bpl @copy
    plp
    bpl @done
    jmp amount_negate
@done:
    rts
.endproc

; Divides two bytes of math_a by one of math_b, and sets Z. Most stats are that small, and a new level rounds several.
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
    asl math_a,x
@next_bit:
    rol
    bcs @subtract
    cmp math_b
    bcc @count
@subtract:
    sbc math_b
    sec
@count:
    rol math_a,x
    dey
    bne @next_bit
    rts
.endproc
