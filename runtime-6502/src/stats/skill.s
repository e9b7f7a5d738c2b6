; Using a skill: its costs, its compiled formula, its effect and its stun.

EFFECT_DAMAGE   = 0
EFFECT_PIERCE   = 1
EFFECT_HEAL     = 2
EFFECT_SHIELD   = 3

.segment "ZEROPAGE"
actor:          .res 2          ; the records of actor_index and target_index, wherever those are at present
target:         .res 2
skill:          .res 1
skill_amount:   .res 2

.segment "BSS"
fighter_a:      .res FIGHTER_BYTES  ; what formulas read of the actor
fighter_b:      .res FIGHTER_BYTES

.segment "CODE"

; Sets `actor` and `target` from their numbers.  Keeps X.
.proc fighters_point
    ldy target_index
    jsr record_address
    sta target
    sty target+1
    ldy actor_index
    jmp actor_become
.endproc

; In: Y = a character, who becomes the actor.  Keeps X.
.proc actor_become
    sty actor_index
    jsr record_address
    sta actor
    sty actor+1
    rts
.endproc

; In: Y = a character.  Out: A and Y = the address of its record.
.proc record_address
    cpy my_index
    beq @selected
    lda record_low,y
    pha
    lda record_high,y
    tay
    pla
    rts
@selected:
    lda #<record
    ldy #>record
    rts
.endproc

.proc fighters_fetch
    jsr fighters_point
    ldx #FIGHTER_BYTES
    beq @done
@next:
    ldy fighter_offsets-1,x
    lda (actor),y
    sta fighter_a-1,x
    lda (target),y
    sta fighter_b-1,x
    dex
    bne @next
@done:
    rts
.endproc

; The selected character uses a skill.  In: A = the skill, X = its target or NONE.
; Out: carry set if it is refused, which costs nothing.
.proc skill_use
    sta skill
    tay
    lda my_index
    sta actor_index
    cpx #NONE
    beq @aim
    lda skill_is_for_self,y
    beq @other
    ldx actor_index
@other:
    txa
@aim:
    sta target_index
    jsr skill_pay
    bcc skill_perform
    rts
.endproc

; The actor's `skill` takes effect on the target, which it may select.  Out: carry clear.
.proc skill_perform
    jsr fighters_fetch
    jsr skill_formula
    lda amount
    sta skill_amount
    lda amount+1
    sta skill_amount+1
    jsr skill_apply
    jsr fighters_point
    jsr skill_stun
    clc
    rts
.endproc

; Out: carry set if the points or the pool fall short. Only the party pays from pools.
.proc skill_pay
    ldy skill
    lda my_current+POINTS
    cmp skill_points,y
    lda my_current+POINTS+1
    sbc #0
    bcc @refuse
    ldx skill_pool,y
    cpx #NONE
    beq @spend_points
    lda my_is_in_party
    beq @spend_points
    jsr pool_numerator
    sec
.repeat ::WIDTH, i
    lda amount+i
    sbc skill_cost+SKILLS*i,y
    sta amount+i
.endrepeat
    bmi @refuse
    ora #POOL_IS_SPENT
    sta my_pool_left+WIDTH-1,x
.repeat ::WIDTH - 1, i
    lda amount+i
    sta my_pool_left+i,x
.endrepeat
@spend_points:
    sec
    lda my_current+POINTS
    sbc skill_points,y
    sta my_current+POINTS
    bcs @paid
    dec my_current+POINTS+1
@paid:
    clc
    rts
@refuse:
    sec
    rts
.endproc

; In: `amount`, from 0 to 32767.
.proc skill_apply
    ldx skill
    lda skill_effect,x
    cmp #EFFECT_HEAL
    bcs @help
    ldy #MY_CURRENT+SHIELD
    cmp #EFFECT_PIERCE
    beq @wound
    jsr current_take
@wound:
    ldy #MY_CURRENT+HEALTH
    jmp current_take
@help:
    php
    lda target_index
    jsr character_select
    plp
    bne @shield
    jmp health_add
@shield:
    ldy #SHIELD
    jsr current_add
    bpl @done
    lda #$ff
    sta my_current+SHIELD
    lsr
    sta my_current+SHIELD+1
@done:
    rts
.endproc

; In: Y = the offset of a number of the target's, `amount`.  Takes as much as there is.
; Out: `amount` = the rest.
.proc current_take
    sec
    lda (target),y
    sbc amount
    sta amount
    iny
    lda (target),y
    sbc amount+1
    sta amount+1
    bcs @store
    jsr amount_negate
    lda #0
    sta (target),y
    dey
    sta (target),y
    rts
@store:
    sta (target),y
    dey
    lda amount
    sta (target),y
    lda #0
    tax
    jmp amount_set
.endproc

; A living target is stunned if a roll from 0 to 99 is below the skill's chance. Of two stuns, the longer lasts.
.proc skill_stun
    ldx skill
    lda skill_stun_turns,x
    beq @done
    ldy #MY_CURRENT+HEALTH
    lda (target),y
    iny
    ora (target),y
    beq @done
    lda #99
    jsr roll_byte
    ldx skill
    cmp skill_stun_chance,x
    bcs @done
    lda skill_stun_turns,x
    ldy #MY_STUNNED_TURNS
    cmp (target),y
    bcc @done
    sta (target),y
@done:
    rts
.endproc
