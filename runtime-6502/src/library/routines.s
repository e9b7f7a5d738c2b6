; The routines of an exported library, in terms of the engine's. docs/exporting.md says what each does.
; In: A and X = arguments within their ranges, also in `first` and `second`.
; Out: `amount` = the result, or carry set for a refusal.

WARM_UP_BYTES = 8               ; the first bytes after a small seed would show how small it is

.segment "CODE"

.proc give_nothing
    clc
    jmp give_carry
.endproc

; Keeps the carry.
.proc give_carry
    lda #0
    tax
    jmp amount_set
.endproc

.proc give_byte
    ldx #0
    jmp give_word
.endproc

.proc give_word
    clc
    jmp amount_set
.endproc

; In: A and X = the low and high byte of a number that is not negative.  Out: `amount` = it.  Keeps the carry.
.proc amount_set
    sta amount
    stx amount+1
    lda #0
    sta amount+2
    sta amount+3
    rts
.endproc

.proc do_reset
.repeat 2, i
    sta dice_state+2*i
    stx dice_state+2*i+1
.endrepeat
    lda #WARM_UP_BYTES
    sta first
@warm_up:
    jsr dice_byte
    dec first
    bne @warm_up
    jsr characters_reset
    jmp give_nothing
.endproc

.proc do_select
    jsr character_select
    jmp give_nothing
.endproc

.proc do_join
    jsr party_join
    jmp give_carry
.endproc

.proc do_set_archetype
    jsr archetype_set
    jmp give_nothing
.endproc

.proc do_add_exp
    jsr amount_set
    jsr exp_add
    jmp give_nothing
.endproc

; A point at a time, as the whole amount may not fit the width of a bonus.
.proc do_add_bonus
    txa
    beq @done
@point:
    ldy first
    ldx stat_offset,y
.repeat ::WIDTH, i
    lda stat_point+i,x
    sta amount+i
.endrepeat
    lda second
    bpl @add
    jsr amount_negate
    ldx stat_offset,y
    inc second
    inc second
@add:
    jsr bonus_add
    dec second
    bne @point
@done:
    jsr character_refresh
    jmp give_nothing
.endproc

.proc do_restore
    jsr restore_all
    jmp give_nothing
.endproc

.proc do_refill
    asl
    tay
    jsr bind_refill
    jmp give_nothing
.endproc

.proc do_set_health
    tay
    cmp my_maximum+BIND_HEALTH
    txa
    sbc my_maximum+BIND_HEALTH+1
    bcc @set
    ldy my_maximum+BIND_HEALTH
    ldx my_maximum+BIND_HEALTH+1
@set:
    sty my_current+BIND_HEALTH
    stx my_current+BIND_HEALTH+1
    jmp give_nothing
.endproc

.proc do_set_stun
    sta my_stunned_turns
    jmp give_nothing
.endproc

; Out: Y = the item, A and X = the count.
.proc counted_item
    tay
    txa
    ldx #0
    rts
.endproc

.proc do_add_item
    jsr counted_item
    jsr item_add
    jmp give_nothing
.endproc

.proc do_remove_item
    jsr counted_item
    jsr item_remove
    jmp give_carry
.endproc

.proc do_use_item
    tax
    jsr item_use
    jmp give_carry
.endproc

.proc do_equip
    ldy #0                  ; it comes from the bag
    jsr equip_put
    jmp give_carry
.endproc

.proc do_unequip
    tax
    jsr equip_remove
    jmp give_nothing
.endproc

; A skill may leave its target selected, which the caller should not have to know.
.proc do_use_skill
.if ::SKILLS
    ldy my_index
    sty first
    jsr skill_use
    php
    lda first
    jsr character_select
    plp
.endif
    jmp give_carry
.endproc

.proc do_roll
    dex
    cpx #NONE
    beq @done               ; carry is set: a die has no faces
    stx second
    jsr give_nothing
@die:
    lda second
    jsr roll_byte
    sec                     ; faces count from 1
    adc amount
    sta amount
    bcc @next
    inc amount+1
@next:
    dec first
    bne @die
    clc
@done:
    rts
.endproc

.proc do_stat
    tay
    ldx stat_offset,y
    jsr stat_rounded
    clc
    rts
.endproc

.proc do_pool
    tay
    ldx stat_offset,y
    jsr pool_rounded
    clc
    rts
.endproc

.proc do_current
    asl
    tay
    lda my_current,y
    ldx my_current+1,y
    jmp give_word
.endproc

.proc do_maximum
    asl
    tay
    lda my_maximum,y
    ldx my_maximum+1,y
    jmp give_word
.endproc

.proc do_level
    lda my_level
    jmp give_byte
.endproc

.proc do_exp
    lda my_exp
    ldx my_exp+1
    jsr give_word
    lda my_exp+2
    sta amount+2
    rts
.endproc

.proc do_next_exp
    jsr has_next_level
    bcs @done
    jsr next_level_exp
    clc
@done:
    rts
.endproc

.proc do_archetype
    lda my_archetype
    jmp give_byte
.endproc

.proc do_stun
    lda my_stunned_turns
    jmp give_byte
.endproc

.proc do_count
    tay
    lda bag_low,y
    ldx bag_high,y
    jmp give_word
.endproc

.proc do_worn
    tay
    lda my_worn,y
    jmp give_byte
.endproc

.proc do_knows
    jsr knows_skill
    lda #0
    rol
    jmp give_byte
.endproc
