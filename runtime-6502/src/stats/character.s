; What changes the selected character, and what follows from each change.

.segment "BSS"
next_level: .res 1

.segment "CODE"

; Joining takes the level and exp of the character's file again.
.proc party_join ; cold
    lda my_is_in_party
    bne @done
    inc my_is_in_party
    jmp character_start
@done:
    rts
.endproc

.proc character_start ; cold
    ldx my_index
    lda person_level,x
    sta my_level
.repeat 3, i
    lda person_exp+PEOPLE*i,x
    sta my_exp+i
.endrepeat
    jmp character_refresh
.endproc

; In: A = an archetype, or 0 for that of the character's file.
.proc archetype_set ; cold
    ldx my_index
    tay
    bne @set
    lda person_archetype,x
@set:
    sta my_archetype
    jmp character_refit
.endproc

; In: `amount`, up to $ffffff. The sheet is worked out again only for a new level.
.proc exp_add
    lda my_level
    pha
    clc
.repeat 3, i
    lda my_exp+i
    adc amount+i
    sta my_exp+i
.endrepeat
    bcc @next_level
    lda #$ff
.repeat 3, i
    sta my_exp+i
.endrepeat
@next_level:
    jsr exp_for_next_level
    bcs @done
    lda my_exp
    cmp amount
.repeat 2, i
    lda my_exp+1+i
    sbc amount+1+i
.endrepeat
    bcc @done
    inc my_level
    bne @next_level
@done:
    pla
    cmp my_level
    beq @same_level
    jmp character_refresh
@same_level:
    rts
.endproc

; Out: `amount` = the exp that the next level takes, or carry set if there is none.
.proc exp_for_next_level
    ldy my_archetype
    ldx my_level
    txa
    cmp archetype_max_level,y
    bcs @done
    inx
    stx next_level
    jsr exp_curve
    clc
@done:
    rts
.endproc

; In: X = a stat, `amount` = a numerator to add to its permanent bonus.
.proc stat_add ; cold
    jsr bonus_add
    jmp character_refresh
.endproc

; As stat_add, but leaves the sheet stale.  Keeps Y.
.proc bonus_add ; cold
    clc
.repeat ::WIDTH, i
    lda my_bonus+i,x
    adc amount+i
    sta my_bonus+i,x
.endrepeat
    sec
.repeat ::WIDTH, i
    lda my_bonus+i,x
    sbc stat_bonus_min+i,x
.endrepeat
    bmi @too_low
    sec
.repeat ::WIDTH, i
    lda stat_bonus_max+i,x
    sbc my_bonus+i,x
.endrepeat
    bpl @done
.repeat ::WIDTH, i
    lda stat_bonus_max+i,x
    sta my_bonus+i,x
.endrepeat
@done:
    rts
@too_low:
.repeat ::WIDTH, i
    lda stat_bonus_min+i,x
    sta my_bonus+i,x
.endrepeat
    rts
.endproc

; Refills health and every pool.
.proc restore_all ; cold
    ldx #STAT_BYTES
    lda #0
@pool:
    sta my_pool_left-1,x
    dex
    bne @pool
    jmp restore_health
.endproc

; In: X = a pool.
.proc restore_pool ; cold
    lda #0
    sta my_pool_left+WIDTH-1,x
    rts
.endproc

; As character_refresh, after a change that can be undone: of gear, or of class.
.proc character_refit
    lda #1
    jmp character_update
.endproc

; Brings the sheet, the binds and the skills up to date.  Out: carry clear.
.proc character_refresh
    lda #0
    jmp character_update
.endproc

; In: A = 1 for character_refit, 0 for character_refresh.
.proc character_update
    sta is_refitting
    jsr sheet_compute
    jsr binds_update
    lda my_is_in_party
    beq @done
    ldx my_archetype
    lda archetype_learnings_low,x
    ldy archetype_learnings_high,x
    jsr list_first
    beq @done
@next_learning:             ; each is a skill and its level
    tax
    iny
    lda my_level
    cmp (list),y
    bcc @too_early
    txa
    jsr skill_learn
@too_early:
    jsr list_next
    bne @next_learning
@done:
    clc
    rts
.endproc

; In: A = a skill.  Keeps Y.
.proc skill_learn
    ldx my_skill_count
@known:
    dex
    cpx #NONE
    beq @add
    cmp my_skills,x
    bne @known
    rts
@add:
    ldx my_skill_count
    sta my_skills,x
    inc my_skill_count
    rts
.endproc
