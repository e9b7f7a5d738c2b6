; The joystick in port 2. A push moves and then repeats; fire alone waits, once it is let go; fire with a
; push is one of the other actions. In lists, up and down move a marker, and fire picks.
;
; Its lines are the columns of the key matrix. While a column is driven, two held keys can pull another one
; low, which would read as a push; so it is read with none driven. In turn, a push with a key held in its
; column types keys that nobody pressed; so key_wait drops those.

JOYSTICK_2      = $dc00
KEY_ROWS        = $dc01
FIRE            = $10
REPEAT_JIFFIES  = 9
NO_ACTION       = $ff

up_key          = key_table + DIRECTION_UP
down_key        = key_table + DIRECTION_DOWN
wait_key        = key_table + ACTION_WAIT
journal_key     = key_table + ACTION_SKILL
party_key       = key_table + ACTION_NEXT_SKILL
sheet_key       = key_table + ACTION_SHEET
bag_key         = key_table + ACTION_BAG

.segment "ZEROPAGE"
joystick_action:    .res 1      ; what the last key stands for if it came from the joystick, or NO_ACTION
joystick_held:      .res 1      ; all that was pushed since it was last let go; bit 7 once that has been used up

.segment "BSS"
joystick_jiffy:     .res 1
keys_are_crossed:   .res 1      ; not 0 while a push reaches a row of keys

.segment "CODE"

.if ::HAS_FLOORS = 0

; In: Y = a row.  Points at it on the screen and in the colours.  Keeps X, Y.  A crawl has its own.
.proc row_select
    lda screen_row_low,y
    sta screen_row
    sta colour_row
    lda screen_row_high,y
    sta screen_row+1
    eor #>(SCREEN ^ COLOUR_RAM)
    sta colour_row+1
    rts
.endproc

.endif

; Out: A = the key that a new push stands for, or 0 with Z set.
.proc joystick_read
    ldx #NO_ACTION
    sei                         ; the keyboard's scan drives columns
    stx JOYSTICK_2
    stx joystick_action         ; meanwhile the lines settle
    lda JOYSTICK_2
    ldy KEY_ROWS
    cli
    iny
    sty keys_are_crossed
    ldy joystick_held
    and #$1f
    eor #$1f
    bne @pushed
    sta keys_are_crossed
    sta joystick_held
    ldx #ACTION_WAIT
    cpy #FIRE
    beq @act
@nothing:
    lda #0
    rts
@pushed:
    sta counter
    ora joystick_held
    sta joystick_held
    bmi @nothing
    lda counter
@direction:
    inx
    lsr
    bcc @direction
    cpx #ACTION_WAIT
    beq @nothing
    lda counter
    cmp #FIRE
    bcs @with_fire
    lda JIFFY_CLOCK+2
    cpy #0
    beq @move
    sbc joystick_jiffy          ; carry is set by the compare
    cmp #REPEAT_JIFFIES
    bcc @nothing
    lda JIFFY_CLOCK+2
@move:
    sta joystick_jiffy
@bound_key:
    stx joystick_action
    lda key_table,x
    rts
@with_fire:
    txa
    adc #ACTION_SKILL-1         ; carry is set by the compare
    tax
    lda #$80
    sta joystick_held
    cpx #ACTION_SHEET
    bcs @bound_key
@act:
    stx joystick_action
    lda joystick_keys-ACTION_WAIT,x
    rts
.endproc

; What waiting and the two skill actions are to menus.
joystick_keys: .byte ' ', '0', '0'

; In: A = what key_wait gave.  Out: X = its action, or NO_ACTION.
.proc action_for
    ldx joystick_action
    bmi @typed
    rts
@typed:
    ldx #ACTIONS
    jmp key_action
.endproc

.proc stick_action
    ldx joystick_action
    rts
.endproc

; As key_wait, but the joystick picks among the lines that start with a yellow digit.
.proc marker_key
    lda #0
    sta row                     ; of the marker, or 0
@wait:
    jsr key_wait
    ldx joystick_action
    cpx #2
    bcc @move
    ldy row
    beq @done
    pha
    jsr @unmark
    pla
    cpx #ACTION_WAIT
    bne @done
    dey
    lda (screen_row),y
@done:
    rts
@move:
    lda row
    beq @search
    jsr @unmark
@search:
    lda row
    clc
    adc step_y,x
    bpl @in_range
    lda #SCREEN_ROWS-1
@in_range:
    sta row
    cmp #SCREEN_ROWS
    bcs marker_key
    tay
    beq @wait
    jsr row_select
    ldy #0
    lda (colour_row),y
    and #$0f
    cmp #YELLOW
    bne @search
    lda (screen_row),y
    sbc #'1'
    cmp #OPTION_DIGITS
    bcs @search
    lda #'>'
    iny
    sta (screen_row),y
    bne @wait
@unmark:
    lda #' '
    ldy #1
    sta (screen_row),y
    rts
.endproc
