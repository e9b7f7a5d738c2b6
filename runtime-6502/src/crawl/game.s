; A game from its prologue to its end, and the hero's turns.

.segment "RULES"

; Leaves by way of game_end or RUN/STOP, either of which returns to the title.
.proc game_play
    tsx
    stx story_stack
    jsr story_reset
    jsr exp_owed_clear
    sta depth
    sta depth+1
    sta chosen_skill
    lda #PROLOGUE
    jsr scene_play
@descend:
    lda depth
    cmp #FLOORS
    bne @next_floor
    lda #VICTORY
    jmp game_end
@next_floor:
    inc depth
    jsr companions_pay
    jsr floor_build
    jsr trail_leave
    lda plan_scene
    jsr scene_play
    jsr sight_update
@redraw:
    jsr hero_select
    jsr map_draw
    jsr status_show_all
    jsr messages_clear
    jsr party_settle
    lda #REPEAT_ALL_KEYS
    sta KEY_REPEAT
@next_key:
    jsr key_wait
    cmp #PETSCII_STOP
    bne @go_on
    jmp game_leave
@go_on:
    ldx joystick_action
    bpl @act
    ldx #ACTIONS
    jsr key_action
    txa
    bmi @next_key
@act:
    txa
    pha
    jsr messages_clear
    ldy #HERO
    jsr actor_become
    pla
    cmp #ACTION_WAIT
    bcc @step
    beq @wait
    cmp #ACTION_NEXT_SKILL
    bcc @skill
    beq @next_skill
    cmp #ACTION_SHEET
    bne @bag
    jsr sheet_visit
    jmp @redraw
@bag:
    jsr screen_clear
    jsr bag_screen
    jmp @redraw
@next_skill:
    inc chosen_skill
    jsr skill_choose
    bcc @show_skill
    lda #0
    sta chosen_skill
@show_skill:
    jsr status_show_all
    jmp @next_key
@skill:
    jsr hero_use_skill
    bcs @next_key
    bcc @spent
@wait:
    ldx #HERO
    jsr creature_cell
    cmp #FIRST_STAIRS_TILE
    bcc @spend
    cmp #FIRST_ITEM_TILE
    bcs @spend
    jmp @descend
@step:
    jsr hero_step
    bcc @again
    beq @spend
    jmp @redraw
@spend:
    lda my_current+POINTS
    beq @spent
    dec my_current+POINTS
@spent:
    jsr turn_end
@again:
    jmp @next_key
.endproc

.proc game_lose ; cold
    jsr status_show_all
@wait:
    jsr story_key
    bne @wait
    lda #DEFEAT
    jmp game_end
.endproc

; In: A = the last scene. The sheet follows it.
.proc game_end ; cold
    jsr scene_play
    jsr sheet_visit
    jmp game_leave
.endproc

; In: A = a scene's number, or 0 for none.  Leaves the hero selected.
.proc scene_play
    tay
    beq @done
    lda #REPEAT_NO_KEYS
    sta KEY_REPEAT
    lda scene_low-1,y
    ldx scene_high-1,y
    jsr scenes_play
@done:
    jmp hero_select
.endproc

; Keeps X.
.proc hero_select
    lda #HERO
    jmp character_select
.endproc

; Companions count their exp on the stairs, since selecting one would make a turn too long.
.proc companions_pay
    jsr party_next
    bcs @done
    ldx #EXP_BYTES-1
@copy:
    lda exp_owed,x
    sta amount,x
    dex
    bpl @copy
    jsr exp_add
    jmp companions_pay
@done:
    jsr hero_select
    jmp exp_owed_clear
.endproc

; Out: A = 0.
.proc exp_owed_clear
    lda #0
.repeat ::EXP_BYTES, i
    sta exp_owed+i
.endrepeat
    rts
.endproc

.proc trail_leave
    lda creature_x+HERO
    sta trail
    lda creature_y+HERO
    sta trail+1
    rts
.endproc

; In: A = a direction.  Out: carry clear if a wall is in the way; otherwise Z clear if a scene was played.
.proc hero_step
    tay
    lda creature_x+HERO
    pha
    lda creature_y+HERO
    pha
    ldx #HERO
    jsr creature_step
    bcs @moved
    tax
    beq @blocked
    dex
    cpx #PEOPLE
    bcs @attack
    jsr creature_lift           ; a companion changes places, as it comes back to the trail
    ldx #HERO
    jsr creature_enter
@moved:
    pla
    sta trail+1
    pla
    sta trail
    jsr sight_update
    ldx #HERO
    jsr creature_cell
    cmp #FIRST_STAIRS_TILE
    bcc @done
    cmp #FIRST_ITEM_TILE
    bcs @take
    ldx #TEXT_STAIRS
    jsr message
@done:
    lda #0
    sec
    rts
@take:
    tax
.if ::HAS_COVERED_STAIRS
    lda tile_remains-FIRST_ITEM_TILE,x
    ora #VISIBLE | SEEN
.else
    lda #VISIBLE | SEEN | GROUND
.endif
    sta (terrain_at),y
    lda tile_scene-FIRST_ITEM_TILE,x
    pha
    ldy tile_item-FIRST_ITEM_TILE,x
    beq @scene
    lda #1
    jsr item_find
@scene:
    pla
    beq @done
@play:
    jsr scene_play
    lda #1
    sec
    rts
@attack:
    pla
    pla
    stx target_index
    jsr fight_attack
    jmp @done
@blocked:
    pla
    pla
.if ::HAS_BARRIERS
    jsr cell_here
    tax
    lda barrier_scene-FIRST_BARRIER_TILE,x
    cpx #FIRST_BARRIER_TILE
    bcs @play
.endif
    rts
.endproc

; Out: carry set if nothing happens.
.proc hero_use_skill
    jsr skill_choose
    bcs @refuse
    jsr skill_aim
.if ::HAS_HEALING
    bcc @harm
    lda skill_effect,y
    cmp #EFFECT_HEAL
    bne @pay
    ldx #TEXT_UNHURT
    jsr healing_test
    bne @pay
    beq @say
@harm:
.else
    bcs @pay
.endif
    ldx #HERO
    jsr foe_find
    ldx #TEXT_NO_TARGET
    bcc @say
    ldy skill
    lda skill_range,y
    cmp distance
    bcc @say
@pay:
    jsr skill_pay
    bcs @refuse
    inc status_is_stale
    jsr fight_skill
    clc
    rts
@refuse:
    ldx #TEXT_CANNOT_PAY
@say:
    jsr message
    sec
    rts
.endproc

; Once the hero's points are spent the others act, and again for each turn that the hero is stunned.
; A stun that lands meanwhile adds nothing, or the player might never get another turn.
.proc turn_end
    lda my_current+POINTS
    bne @show
    jsr creatures_act
    ldx my_stunned_turns
    beq @refill
@lost_turn:
    txa
    pha
    jsr creatures_act
    pla
    tax
    dex
    bne @lost_turn
    stx my_stunned_turns
@refill:
    ldy #POINTS
    jsr bind_refill
    ldx #RECORDS-PEOPLE
@next_monster:
    lda creature_seen+PEOPLE-1,x
    bne @show
    dex
    bne @next_monster
    ldy #SHIELD
    jsr bind_refill
@show:
    jmp status_update
.endproc
