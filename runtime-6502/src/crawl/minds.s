; What monsters and companions do on their turns.

GUARDS  = 1                     ; in person_behaviour; 0 chases
WANDERS = 2
FLEES   = 3

.segment "ZEROPAGE"
mover:      .res 1
gap:        .res 2              ; on each axis, as is `way`
way:        .res 2
distance:   .res 1

; Borrowed from the building of floors and from sight, which rest while creatures act.
points_left = mirror
is_fleeing  = floor_data
ahead       = floor_data + 1    ; the mover's creature_ahead, as its last action left it

.segment "RULES"

.proc creatures_act
    ldx #HERO+1
@next:
    stx mover
    cpx #PEOPLE
    bcc @person
    lda creature_seen,x         ; most monsters have nothing to do
    ora creature_goal_x,x
    beq @done_with_it
    bne @turn
@person:
    lda person_may_join,x
    beq @done_with_it
    jsr companion_keep_up
    bcc @done_with_it
@turn:
    jsr creature_turn
@done_with_it:
    ldx mover
    inx
    cpx #RECORDS
    bne @next
    rts
.endproc

; In: X = a person. A companion who is out of sight comes to where the hero last stood.
; Out: carry set if this is one who is in sight, and so has a turn.
.proc companion_keep_up
    lda creature_seen,x
    asl
    bcs @done
    ldy mover
    jsr actor_become
    ldy #MY_IS_IN_PARTY
    lda (actor),y
    beq @absent
    ldy #MY_CURRENT+HEALTH
    lda (actor),y
    iny
    ora (actor),y
    beq @absent
    ldx mover
    txa
    sta creature_person,x
    lda trail
    sta here_x
    lda trail+1
    sta here_y
    jsr creature_enter
@absent:
    clc
@done:
    rts
.endproc

; It acts once for each point, and at least once.
.proc creature_turn
    ldy mover
    jsr actor_become
    ldy #MY_STUNNED_TURNS
    lda (actor),y
    beq @awake
    sec
    sbc #1
    sta (actor),y
    rts
@awake:
    ldy #MY_MAXIMUM+POINTS
    lda (actor),y
    bne @count
    lda #1
@count:
    sta points_left
@act:
    ldx mover
    lda creature_x,x
    beq @done
    jsr creature_act
    dec points_left
    bne @act
@done:
    rts
.endproc

; In: X = `mover`, which is also the actor.
.proc creature_act
    lda creature_ahead,x
    sta ahead
    lda #0
    sta creature_ahead,x
    jsr foe_find
    bcc @alone
    jsr goal_set
    ldy creature_person,x
    lda person_behaviour,y
    cmp #FLEES
    bne @brave
    jsr actor_weakness_test
    bcc @brave
    lda #1
    jsr creature_approach
    bcs @done
@brave:
    ldy creature_person,x
    lda person_range,y
    cmp distance
    bcc @close_in
    jmp creature_attack
@alone:
    cpx #PEOPLE
    bcs @close_in
    ldy #HERO
    jsr creature_where
    jsr goal_set
@close_in:
    ldy creature_person,x
    lda person_behaviour,y
    cmp #GUARDS
    beq @lost
    lda creature_goal_x,x
    beq @lost
    jsr creature_close_in
    bcc @lost
@done:
    rts
@lost:
    ldy creature_person,x
    lda person_behaviour,y
    eor #WANDERS
    beq @roam
    lda #0
    sta creature_goal_x,x
    rts
@roam:
    jsr dice_byte               ; one roll gives a heading, somewhere in the middle of the map
    tay
    and #31
    clc
    adc #4
    sta here_x
    tya
    lsr
    lsr
    lsr
    lsr
    clc
    adc #4
    sta here_y
    ldx mover
    jmp goal_set
.endproc

; Out: carry set if the actor has half its health or less.  Keeps X.
.proc actor_weakness_test
    ldy #MY_CURRENT+HEALTH
    lda (actor),y
    asl
    sta number
    iny
    lda (actor),y
    rol
    sta number+1
    ldy #MY_MAXIMUM+HEALTH
    lda (actor),y
    cmp number
    iny
    lda (actor),y
    sbc number+1
    rts
.endproc

; In: X = a creature.  Its goal becomes `here`.
.proc goal_set
    lda here_x
    sta creature_goal_x,x
    lda here_y
    sta creature_goal_y,x
    rts
.endproc

; In: Y = a creature.  Out: `here` = its cell.  Keeps X, Y.
.proc creature_where
    lda creature_x,y
    sta here_x
    lda creature_y,y
    sta here_y
    rts
.endproc

; In: X = the actor. Only creatures that the hero sees notice each other. With no foe, its shield refills.
; Out: carry set if there is one: the nearest is the target, at `here` and `distance`.  Keeps X.
.proc foe_find
    lda #$ff
    sta distance
    lda creature_seen,x
    beq @none
    ldy #LAST_OF_THE_PARTY
    cpx #PEOPLE
    bcs @next
    ldy #RECORDS-1
@next:
    lda creature_seen,y
    beq @skip
    sty counter
    jsr creature_where
    jsr distance_measure
    ldy counter
    cmp distance
    beq @nearer
    bcs @skip
@nearer:
    sta distance
    sty target_index
@skip:
    lda earlier_on_its_side,y
    tay
    bpl @next
    lda distance
    bmi @none
    ldy target_index
    jsr creature_where
    sec
    rts
@none:
.repeat 2, i
    ldy #MY_MAXIMUM+SHIELD+i
    lda (actor),y
    ldy #MY_CURRENT+SHIELD+i
    sta (actor),y
.endrepeat
    clc
    rts
.endproc

; In: X = a creature.  Out: A = the steps from it to `here`; `gap` and `way` = those on each axis.  Keeps X.
.proc distance_measure
    ldy #3
    lda here_x
    sec
    sbc creature_x,x
    bcs @across
    dey
    eor #$ff
    adc #1
@across:
    sta gap
    sty way
    ldy #1
    lda here_y
    sec
    sbc creature_y,x
    bcs @down
    dey
    eor #$ff
    adc #1
@down:
    sta gap+1
    sty way+1
    clc
    adc gap
    rts
.endproc

; In: X = the actor, after foe_find.  Steps towards its goal.  Out: carry set if it moved.  Keeps X.
; A monster that sees its foe and can get no nearer steps round those in its way, unless it stands
; diagonally beside the foe, and so is next in line.
.proc creature_close_in
    lda ahead
    beq @straight
    jsr creature_step_round
    bcs @done
@straight:
    lda #0
    jsr creature_approach
    bcs @done
    bit distance
    bmi @done
    cpx #PEOPLE
    bcc @done
    lda gap
    ora gap+1
    cmp #2
    bcc @done
    lda gap
    cmp gap+1
    lda way+1
    ldy way
    bcs @chosen
    tya
    ldy way+1
@chosen:
    eor #1                      ; the step towards the foe on that axis has failed
    sta creature_aside,x
    iny
    sty ahead
    jmp creature_step_round
@done:
    rts
.endproc

; In: X = a creature, `ahead`.  Steps that way or, if a creature is there, aside; at a dead end, to the
; other side.  Out: carry set if it moved.  Keeps X.
.proc creature_step_round
    ldy ahead
    dey
    jsr creature_step
    bcs @done
    tay
    beq @done
    jsr @aside
    bcs @done
    lda creature_aside,x
    eor #1
    sta creature_aside,x
@aside:
    ldy creature_aside,x
    jsr creature_step
    bcc @done
    lda ahead
    sta creature_ahead,x
@done:
    rts
.endproc

; In: X = a creature, A = 0 to step towards its goal, or 1 away.  Out: carry set if it moved.  Keeps X.
; It tries the axis with the larger gap first, but after being blocked it tries that axis again, and so
; takes the first opening in a wall that it slides along.
.proc creature_approach
    sta is_fleeing
    lda creature_goal_x,x
    sta here_x
    lda creature_goal_y,x
    sta here_y
    jsr distance_measure
    ldy creature_blocked,x
    dey
    bpl @first
    iny
    lda gap
    cmp gap+1
    bcs @first
    iny
@first:
    sty axis
    lda #0
    sta creature_blocked,x
    jsr @try
    bcs @done
    ldy axis
    iny
    tya
    sta creature_blocked,x
    and #1
    tay
@try:
    clc
    lda gap,y
    ora is_fleeing
    beq @done
    lda way,y
    eor is_fleeing
    tay
    jmp creature_step
@done:
    rts
.endproc
