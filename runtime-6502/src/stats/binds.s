; The four live numbers of the selected character: health, attack, shield and points.
;
; Each has a current value, a maximum and a debt. When gear or a class lowers a maximum by more than the
; current value loses, the rest is debt, and it is paid before such a change adds anything again. So taking
; a ring off and putting it back changes nothing. A debt is kept as a number from -32768 to 0.

HEALTH  = 0                     ; a bind: an offset in my_current, my_maximum and my_debt
SHIELD  = 4
POINTS  = 6

; Borrowed from the zero page of routines that do not run meanwhile.
bind            = slot
uses_sheet      = stat_sum
is_refitting    = copy_to

.segment "CODE"

; Takes each maximum from the sheet or the character's file.
.proc binds_update
    jsr character_uses_sheet
    sta uses_sheet
    ldy #POINTS
@next:
    sty bind
    jsr bind_maximum
    jsr bind_apply
    dey
    dey
    bpl @next
    rts
.endproc

; Out: A = 0 for a character with no archetype, bonus or gear with traits.
.proc character_uses_sheet
    lda my_archetype
    bne @done
    ldx #STAT_BYTES
@bonus:
    ora my_bonus-1,x
    dex
    bne @bonus
.if ::SLOTS > 0
    ldx #SLOTS
@gear:
    ldy my_worn-1,x
    ora item_kind,y
    dex
    bne @gear
.endif
@done:
    rts
.endproc

; Out: the low two bytes of `amount` = the maximum for `bind`, from 0 to 32767.
.proc bind_maximum
    lda my_index
    asl
    asl
    asl
    ora bind
    tay
    lda person_numbers,y
    sta amount
    lda person_numbers+1,y
    sta amount+1
    bmi @from_sheet         ; the file leaves this number to the sheet
    lda uses_sheet
    beq @done
@from_sheet:
    ldy bind
    ldx bind_stat,y
    cpx #NONE
    beq @done
    jsr stat_rounded
    lda #0
    ldx amount+3
    bmi @saturated
    lda amount+1
    and #$80
    ora amount+2
    ora amount+3
    beq @done
    lda #$ff
@saturated:
    sta amount
    lsr
    sta amount+1
@done:
    rts
.endproc

; In: `amount` = the new maximum for `bind`. What it grows by is also added to the current value.
; Out: Y = bind.
.proc bind_apply
    ldy bind
    lda my_maximum,y
    ora my_maximum+1,y
    pha
    sec
.repeat 2, i
    ldx amount+i
    txa
    sbc my_maximum+i,y
    sta amount+i
    txa
    sta my_maximum+i,y
.endrepeat
    lda is_refitting
    beq @grow
    jsr debt_pay
@grow:
    pla
    beq current_raise       ; the first maximum fills
    lda amount+1
    bmi current_limit
    cpy #HEALTH
    beq health_add
    jmp current_raise
.endproc

; In: `amount`, up to 32767.  Never revives.  Out: Y = HEALTH.
.proc health_add
    ldy #HEALTH
    jsr health_test
    bne current_raise
    rts
.endproc

; In: Y = a bind, `amount`, up to 32767.  Adds it, up to the maximum.  Keeps Y.
.proc current_raise
    jsr current_add
    jmp current_limit
.endproc

; In: Y = a bind.  What it has over its maximum goes to pay its debt.  Keeps Y.
.proc current_limit
    sec
.repeat 2, i
    lda my_current+i,y
    sbc my_maximum+i,y
    sta amount+i
.endrepeat
    bcc @done
    ora amount
    beq @done
    jsr debt_pay
    jmp current_fill
@done:
    rts
.endproc

; In: Y = a bind, `amount`, which adds to the debt if it is negative.
; Out: `amount` = what is left of it once the debt is paid, or 0.  Keeps Y.
.proc debt_pay
    clc
.repeat 2, i
    lda my_debt+i,y
    adc amount+i
    sta my_debt+i,y
    sta amount+i
.endrepeat
    bvs @deepest
    bpl debt_forgive
@owes:
    lda #0
    tax
    jmp amount_set
@deepest:
    jsr debt_forgive
    lda #$80
    sta my_debt+1,y
    bne @owes
.endproc

; In: Y = a bind.  Keeps Y.
.proc debt_forgive
    lda #0
    sta my_debt,y
    sta my_debt+1,y
    rts
.endproc

; Never revives.
.proc restore_health
    ldy #HEALTH
    jsr health_test
    bne bind_refill
    rts
.endproc

; In: Y = a bind.  Sets it to its maximum, with no debt.  Keeps Y.
.proc bind_refill
    jsr debt_forgive
    jmp current_fill
.endproc

; In: Y = a bind.  Keeps Y.
.proc current_fill
.repeat 2, i
    lda my_maximum+i,y
    sta my_current+i,y
.endrepeat
    rts
.endproc

; In: Y = a bind, which may have been set to anything.  Holds it to its maximum.  Keeps Y.
.proc current_cap
    lda my_maximum,y
    cmp my_current,y
    lda my_maximum+1,y
    sbc my_current+1,y
    bcc current_fill
    rts
.endproc

; In: Y = a bind, `amount`.  Out: N set if the sum is past 32767.  Keeps Y.
.proc current_add
    clc
.repeat 2, i
    lda my_current+i,y
    adc amount+i
    sta my_current+i,y
.endrepeat
    rts
.endproc

; Out: Z set for the dead.  Keeps X, Y.
.proc health_test
    lda my_current+HEALTH
    ora my_current+HEALTH+1
    rts
.endproc

; Out: Z set if healing would do nothing, as for the dead and the unhurt.  Keeps X, Y.
.proc healing_test
    jsr health_test
    beq @done
    lda my_current+HEALTH
    cmp my_maximum+HEALTH
    bne @done
    lda my_current+HEALTH+1
    cmp my_maximum+HEALTH+1
@done:
    rts
.endproc
