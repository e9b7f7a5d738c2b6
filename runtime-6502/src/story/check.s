; A check: dice, a stat and a bonus against a difficulty.

; A check's record starts with its bonus, its difficulty and the stat's name.
CHECK_FACES = 10                ; the highest roll, counted from 0; or the routine for DICE_BY_FORMULA
CHECK_DICE  = 12
CHECK_STAT  = 13
CHECK_QUIET = 14

.segment "BSS"
dice_left:  .res 1

.segment "CODE"

; In: A and X = a check, for the selected character.  Out: carry set if it succeeds.
.proc check ; cold
    sta script_data
    stx script_data+1
    ldy #CHECK_STAT
    lda (script_data),y
    pha
    lda #0
    tax
    jsr amount_set
    pla
    tax
    cpx #NONE
    beq @copy
    jsr stat_rounded
@copy:
    ldx #3
@copy_value:
    lda amount,x
    sta check_value,x
    dex
    bpl @copy_value
    ldy #CHECK_FACES-1
@copy_record:
    lda (script_data),y
    sta check_bonus,y
    dey
    bpl @copy_record
    jsr check_roll_dice
    jsr check_judge
    php
    ldy #CHECK_QUIET
    lda (script_data),y
    bne @done
    lda #KEEP_LINES
    jsr paragraph_start
    lda #CYAN
    sta ink
    lda #<word_check
    ldx #>word_check
    jsr print_line
    lda #INK_COLOUR
    sta ink
    lda #1
    sta is_unread
    jsr paragraph_finish
@done:
    plp
    rts
.endproc

; Out: check_roll and `amount` = the sum of the check's dice.
.proc check_roll_dice ; cold
    ldy #CHECK_DICE
    lda (script_data),y
.if ::HAS_DICE_FORMULAS
    cmp #DICE_BY_FORMULA
    bne @equal_dice
.repeat 2, i
    ldy #CHECK_FACES+i
    lda (script_data),y
    sta jump_target+i
.endrepeat
    jsr jump
    jmp @store
@equal_dice:
.endif
    sta dice_left
    ldx #0
    jsr amount_set          ; each die counts from 1
    lda dice_left
    beq @store
@next_die:
.repeat 2, i
    ldy #CHECK_FACES+i
    lda (script_data),y
    sta math_a+i
.endrepeat
    jsr roll_2_2
    clc
.repeat 2, i
    lda amount+i
    adc math_c+i
    sta amount+i
.endrepeat
    bcc @counted
    inc amount+2
@counted:
    dec dice_left
    bne @next_die
@store:
.repeat 4, i
    lda amount+i
    sta check_roll+i
.endrepeat
    rts
.endproc

; In: `amount` = the roll.  Sets check_total and check_result.  Out: carry set for a success.
.proc check_judge ; cold
    clc
.repeat 4, i
    lda amount+i
    adc check_value+i
    sta amount+i
.endrepeat
    clc
.repeat 4, i
    lda amount+i
    adc check_bonus+i
    sta check_total+i
.endrepeat
    sec
.repeat 4, i
    lda check_total+i
    sbc check_dc+i
.endrepeat
    eor #$80
    asl
    lda #<word_success
    ldx #>word_success
    bcs @name_result
    lda #<word_failure
    ldx #>word_failure
@name_result:
    sta check_result
    stx check_result+1
    rts
.endproc
