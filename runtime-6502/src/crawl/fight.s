; Attacks and skills between the actor and the target. The pack's formulas are the rule_ routines.

loot_at = axis                  ; borrowed, as nobody moves meanwhile

.segment "RULES"

; In: X = the actor. A monster that is not beside its target uses its first skill, if it has one.
.proc creature_attack
    ldy #MY_SKILL_COUNT
    lda (actor),y
    beq fight_attack
    cpx #PEOPLE
    bcc fight_attack
    ldy #MY_SKILLS
    lda (actor),y
    sta skill
    lda distance
    lsr
.if ::HAS_CLOSE_SKILLS
    bne @use
    jsr close_skill_test
    bcc fight_attack
@use:
.else
    beq fight_attack
.endif
    jsr skill_aim
    jmp fight_skill
.endproc

; In: X = the actor, a monster beside its target.  Out: carry set if it uses `skill` and not a plain attack.
; One that can shoot never does. Another does unless it is strong and would heal, has raised its shield
; already, or would stun one who is stunned.
.proc close_skill_test
    ldy creature_person,x
    lda #1
    cmp person_range,y
    bcc @done
    ldy skill
    lda skill_effect,y
    cmp #EFFECT_HEAL
    bcs @helps
    sec
    lda skill_stun_turns,y
    beq @done
    jsr fighters_point
    ldy #MY_STUNNED_TURNS
    lda #0
    cmp (target),y
@done:
    rts
@helps:
    bne @shield
    jmp actor_weakness_test
@shield:                        ; carry is set by the compare
.repeat 2, i
    ldy #MY_MAXIMUM+SHIELD+i
    lda (actor),y
    ldy #MY_CURRENT+SHIELD+i
    sbc (actor),y
.endrepeat
    rts
.endproc

.proc fight_attack
    jsr fighters_fetch
    jsr rule_roll
    jsr rule_bonus
    jsr rule_armour_class
    jsr rule_critical
    jsr rule_hit
    lda hit
    beq @miss
    jsr rule_damage
    ldx #TEXT_HIT
    lda critical
    beq @report
    inx
@report:
    jsr fight_report
@wound:
    lda damage
    ldx damage+1
    jsr amount_set
    ldy #MY_CURRENT+HEALTH
    jsr current_take
    jmp fight_settle
@miss:
.if ::HAS_MISS_DAMAGE
    jsr rule_miss_damage
    ldx #TEXT_MISS
    jsr fight_report
    lda actor_index
    sta target_index
    jsr fighters_point
    jmp @wound
.else
    ldx #TEXT_MISS
    jmp fight_report
.endif
.endproc

; A skill that helps is for the actor itself.  Out: carry set for such a one.
.proc skill_aim
    ldy skill
    lda skill_is_for_self,y
    lsr
    bcs @self
    lda skill_effect,y
    cmp #EFFECT_HEAL
    bcc @done
@self:
    lda actor_index
    sta target_index
@done:
    rts
.endproc

; The actor has paid for `skill`.
.proc fight_skill
    jsr skill_perform
    jsr hero_select
    jsr fighters_point
    jsr skill_name_set
    ldx #TEXT_SKILL
    lda skill_effect,y
    cmp #EFFECT_HEAL
    bcc @report
    inx
@report:
    jsr fight_report
    jmp fight_settle
.endproc

; Out: shown_skill = the name of `skill`, and Y = the skill. The names are the people's, none, then the skills'.
.proc skill_name_set
    lda skill
    tay
    sec
    adc #PEOPLE
    sta shown_skill
    rts
.endproc

; In: X = a text about the actor and the target.
.proc fight_report
    ldy actor_index
    lda creature_person,y
    sta actor_name
    ldy target_index
    lda creature_person,y
    sta target_name
    cpy #PEOPLE
    bcs @report
    lda message_colour-TEXT_HIT,x
    cmp #WHITE
    bne @report
    lda #LIGHT_RED              ; the party is hurt
    jmp message_in_colour
@report:
    jmp message
.endproc

; Those of the party whom gear or a scene has left with no health fall.
.proc party_settle
    lda #LAST_OF_THE_PARTY
@next:
    tax
    pha
    lda creature_x,x
    beq @absent
    jsr person_settle
@absent:
    pla
    tax
    lda earlier_on_its_side,x
    bpl @next
    rts
.endproc

; In: X = a person on the map.  As fight_settle, with nobody else to blame.
.proc person_settle
    stx actor_index
    stx target_index
    jsr fighters_point
    jmp fight_settle
.endproc

; Deals with the target if it has died.
.proc fight_settle
    ldy #MY_CURRENT+HEALTH
    lda (target),y
    iny
    ora (target),y
    bne @done
    ldx target_index
    sta creature_goal_x,x
    jsr creature_lift
    ldx #TEXT_DEATH
    jsr fight_report
    lda target_index
    bne @other
    jmp game_lose
@other:
    cmp #PEOPLE
    bcs monster_reward
@done:
    rts
.endproc

; Gives the loot and the exp of the target.
.proc monster_reward
    jsr loot_drop
    ldy #MY_EXP
    ldx #0
    clc
@next_byte:
    lda (target),y
    sta amount,x
    adc exp_owed,x
    sta exp_owed,x
    iny
    inx
    txa
    eor #EXP_BYTES              ; a compare would lose the carry
    bne @next_byte
    lda #$ff
@saturate:
    bcc @earn
    sta exp_owed-1,x
    dex
    bne @saturate
@earn:
    lda my_level
    pha
    jsr exp_add
    pla
    cmp my_level
    beq @done
    sta status_is_stale
    ldx #TEXT_LEVEL_UP
    jsr message
    ldx #HERO
    jsr health_test             ; a formula may take the maximum to 0
    beq person_settle
@done:
    rts
.endproc

; Each entry of a person's loot is an item, a chance in percent, a least count and how many more at most.
.proc loot_drop
    ldx target_name
    lda person_loot,x
@next:
    sta loot_at
    tax
    ldy loot,x
    beq @done
    lda #99
    jsr roll_byte
    ldx loot_at
    cmp loot+1,x
    bcs @skip
    lda loot+3,x
    jsr roll_byte
    ldx loot_at
    clc
    adc loot+2,x
    beq @skip
    ldy loot,x
    jsr item_find
@skip:
    lda loot_at
    clc
    adc #4
    bne @next
@done:
    rts
.endproc

; In: Y = an item, A = how many go into the bag.
.proc item_find
    ldx #0
    jsr amount_set
    lda item_name_low,y
    sta phrase
    lda item_name_high,y
    sta phrase+1
    tya
    tax
    jsr item_add
    ldx #TEXT_FOUND
    jmp message
.endproc
