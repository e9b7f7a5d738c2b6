; Reading keys, and the table that gives them their actions.

.segment "BSS"
old_keys:   .res ACTIONS

keys_bound = number             ; borrowed, as the title screen shows no numbers

.segment "CODE"

.proc keys_reset ; cold
    ldx #ACTIONS-1
@copy:
    lda default_keys,x
    sta key_table,x
    dex
    bpl @copy
    rts
.endproc

; Waits for a key.  Out: A = its PETSCII code.  Destroys X, Y.
; SHIFT makes no difference to a letter or SPACE, so SHIFT LOCK does not stop the game.
.proc key_wait
.if ::HAS_JOYSTICK
    jsr joystick_read
    bne @done
.endif
    jsr GETIN
    beq key_wait
.if ::HAS_JOYSTICK
    ldx keys_are_crossed
    bne key_wait
.endif
    cmp #PETSCII_SHIFT + ' '
    beq @unshift
    cmp #PETSCII_SHIFT + 'A'
    bcc @done
    cmp #PETSCII_SHIFT + 'Z' + 1
    bcs @done
@unshift:
    eor #PETSCII_SHIFT
@done:
    rts
.endproc

; In: A = a key, X = how many actions to search.
; Out: X = the key's action, or N set if it has none.  Keeps A.
.proc key_action
    dex
    bmi @done
    cmp key_table,x
    bne key_action
@done:
    rts
.endproc

; In: A = a key.  Out: X = its place in named_keys, or N set if it has none.  Keeps A.
.proc key_name
    ldx #NAMED_KEYS
@search:
    dex
    bmi @done
    cmp named_keys,x
    bne @search
@done:
    rts
.endproc

; In: A = a key that has a character.  Out: A = its screen code.
.proc key_glyph
    cmp #'A'                ; capitals have the same code on the screen; the signs around them do not
    bcc @sign
    cmp #'Z' + 1
    bcc @done
@sign:
    and #$3f
@done:
    rts
.endproc

; Asks for each action's key in turn.  RUN/STOP keeps the old keys.
.proc keys_redefine ; cold
    ldx #ACTIONS-1
@save:
    lda key_table,x
    sta old_keys,x
    dex
    bpl @save
@start_over:
    jsr screen_title
    lda #0
    sta keys_bound
@ask:
    lda keys_bound
    clc
    adc #TEXT_ASK_UP
    tax
    jsr text_show
@read:
    jsr key_wait
    cmp #PETSCII_STOP
    beq @cancel
    jsr key_name
    bpl @can_be_shown
    cmp #' '
    bcc @read
    cmp #'_' + 1
    bcs @read
@can_be_shown:
    ldx keys_bound
    jsr key_action
    bmi @bind
    ldx #TEXT_KEY_TAKEN
    jsr text_show
    jmp @read
@bind:
    ldx keys_bound
    sta key_table,x
    inx                     ; the key's line
.assert ::TEXT_KEY_UP = 1, error, "the lines of the keys must follow the title"
    jsr text_show
    ldx #TEXT_KEY_TAKEN
    jsr text_erase
    inc keys_bound
    lda keys_bound
    cmp #ACTIONS
    bne @ask

    ldx #TEXT_CONFIRM
    jsr text_show
@confirm:
    jsr key_wait
    cmp #'N'
    beq @start_over
    cmp #'Y'
    beq @done
    cmp #PETSCII_STOP
    bne @confirm
@cancel:
    ldx #ACTIONS-1
@restore:
    lda old_keys,x
    sta key_table,x
    dex
    bpl @restore
@done:
    rts
.endproc
