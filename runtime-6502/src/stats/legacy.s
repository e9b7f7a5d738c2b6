; Names that the story's and the crawl's assembly still use.

HEALTH  = BIND_HEALTH
SHIELD  = BIND_DEFENCE
POINTS  = BIND_POINTS
MY_CURRENT          = CHARACTER_CURRENT
MY_MAXIMUM          = CHARACTER_MAXIMUM
MY_EXP              = CHARACTER_EXP
MY_IS_IN_PARTY      = CHARACTER_IS_IN_PARTY
MY_SKILLS           = CHARACTER_SKILLS
MY_SKILL_COUNT      = CHARACTER_SKILL_COUNT
MY_STUNNED_TURNS    = CHARACTER_STUNNED_TURNS
health_test = is_alive
healing_test = can_be_healed

.segment "ZEROPAGE"
copy_from:  .res 2
copy_to:    .res 2
list:       .res 2

.segment "CODE"

; In: A and X = an address, `list` = the address to stop at, which lies past it.
.proc memory_clear
    sta copy_to
    stx copy_to+1
    ldy #0
@byte:
    tya
    sta (copy_to),y
    inc copy_to
    bne @test
    inc copy_to+1
@test:
    lda copy_to
    cmp list
    lda copy_to+1
    sbc list+1
    bcc @byte
    rts
.endproc

; Out: `amount` = the exp that the next level takes, or carry set if there is none.
.proc exp_for_next_level
    jsr has_next_level
    bcs @done
    jsr next_level_exp
    clc
@done:
    rts
.endproc

; In: `amount`.  Takes it from the target's health.
.proc current_take
    lda amount
    ldx amount+1
    jmp target_wound
.endproc

; Sets `amount` to 1.  Keeps X.
.proc amount_one
    lda #1
    sta amount
    lsr
    sta amount+1
    rts
.endproc
