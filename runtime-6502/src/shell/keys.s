; Reading keys, and naming them.

.segment "CODE"

; Waits for a key.  Out: A = its PETSCII code.  Destroys X, Y.
; SHIFT makes no difference to a letter or SPACE, so SHIFT LOCK does not stop the game.
.proc key_wait
.if ::HAS_JOYSTICK
    jsr joystick_read
    bne @done
.endif
    jsr kernal_getin
    beq key_wait
.if ::HAS_JOYSTICK
    ldx keys_are_crossed
    bne key_wait
.endif
.if ::HAS_MUSIC
    jsr sound_key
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
