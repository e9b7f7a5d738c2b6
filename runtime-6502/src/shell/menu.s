; The title screen. Its three keys also work when a game has ended.

.segment "CODE"

; Returns when the player leaves for BASIC.
.proc menu ; cold
@title:
    jsr screen_title
    lda #TEXT_KEY_UP
@next_line:
    pha
    tax
    jsr text_show
    pla
    clc
    adc #1
    cmp #TEXT_QUIT + 1
    bne @next_line
@choose:
    lda #REPEAT_NO_KEYS     ; a held key must not answer two questions
    sta KEY_REPEAT
    jsr key_wait
    pha
    jsr dice_seed
    pla
    cmp #' '
    beq @play
    cmp #'R'
    beq @redefine
    cmp #'X'
    bne @choose
    rts
@redefine:
    jsr keys_redefine
    jmp @title
@play:
    lda #REPEAT_ALL_KEYS
    sta KEY_REPEAT
    jsr game_play
    bcs @title
    lda #0                  ; moves typed ahead were not meant for the menu
    sta KEYS_WAITING
    beq @choose
.endproc
