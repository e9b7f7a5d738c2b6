; Compiled formulas read fixed addresses, so what they need of the two fighters is copied there.

.segment "BSS"
fighter_a:      .res FIGHTER_BYTES
fighter_b:      .res FIGHTER_BYTES

.segment "CODE"

; In: `actor` and `target`.  Destroys A, X, Y.
.proc fighters_copy
.if ::FIGHTER_BYTES > 0
    ldx #FIGHTER_BYTES
@next:
    ldy fighter_offsets-1,x
    lda (actor),y
    sta fighter_a-1,x
    lda (target),y
    sta fighter_b-1,x
    dex
    bne @next
.endif
    rts
.endproc
