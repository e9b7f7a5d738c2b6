; What compiled scenarios call: scenes, paragraphs and the keys that page through them.

MAX_OPTIONS     = 9
KEEP_LINES      = 10            ; a choice or check goes below a paragraph of up to this many lines

.segment "ZEROPAGE"
script_data:    .res 2
jump_target:    .res 2          ; the option that was chosen, the scene to play next, or a check's dice
next_scene:     .res 2
condition:      .res 1

.segment "BSS"
story_stack:            .res 1
condition_arguments:    .res CONDITION_BYTES

; All that a new story clears. The script's flags come first.
script_variables    = story_state + SCRIPT_VARIABLES
check_bonus         = story_state + SCRIPT_STATE_BYTES  ; these three are as in a check's record
check_dc            = check_bonus + 4
check_stat          = check_bonus + 8
check_result        = check_bonus + 10
check_value         = check_bonus + 12
check_roll          = check_bonus + 16
check_total         = check_bonus + 20
is_unread           = check_bonus + 24                  ; the last paragraph did not wait for a key
option_hidden       = check_bonus + 25
STORY_STATE_BYTES   = SCRIPT_STATE_BYTES + 25 + MAX_OPTIONS
story_state:            .res STORY_STATE_BYTES

.segment "CODE"

.proc story_reset ; cold
    lda #<(story_state + STORY_STATE_BYTES)
    sta list
    lda #>(story_state + STORY_STATE_BYTES)
    sta list+1
    lda #<story_state
    ldx #>story_state
    jsr memory_clear
    jmp characters_reset
.endproc

.proc variables_clear ; cold
    lda #0
    ldx #SCRIPT_STATE_BYTES - SCRIPT_VARIABLES
@clear:
    sta script_variables-1,x
    dex
    bne @clear
    rts
.endproc

; In: A and X = a scene.  Plays it, and each scene that it leads to.
.proc scenes_play ; cold
    sta jump_target
    stx jump_target+1
    lda #<word_dialogue_keys
    ldx #>word_dialogue_keys
    jsr print_keys
    lda #<word_title
    ldx #>word_title
    jsr heading
@next_scene:
    lda #0
    sta next_scene+1
    jsr jump
    lda next_scene
    sta jump_target
    lda next_scene+1
    sta jump_target+1
    bne @next_scene
    jmp paragraph_finish
.endproc

; The scene that ends the story.
.proc story_end ; cold
    rts
.endproc

; In: A and X = the text that lists the keys.
.proc print_keys ; cold
    pha
    txa
    pha
    ldx #AREA_FOOT
    lda #GREY
    jsr area_open
    pla
    tax
    pla
    jmp print_line
.endproc

.proc jump
    jmp (jump_target)
.endproc

; Waits for a key.  Out: A = the key, with Z set for SPACE and RETURN.  RUN/STOP goes to the title.
.proc story_key
.if ::HAS_JOYSTICK
    jsr marker_key
.else
    jsr key_wait
.endif
    cmp #PETSCII_STOP
    beq game_leave
    cmp #' '
    beq @done
    cmp #PETSCII_RETURN
@done:
    rts
.endproc

; Returns from game_play, to the title.
.proc game_leave
    ldx story_stack
    txs
    sec
    rts
.endproc

; As story_key, but the sheet's key shows the sheet, unless it is a digit, which an option may need.
.proc dialogue_key ; cold
    jsr story_key
    beq @done
    cmp sheet_key
    bne @done
    cmp #'1'
    bcc @sheet
    cmp #'9' + 1
    bcc @done
@sheet:
    jsr sheet_over_dialogue
    jmp dialogue_key
@done:
    rts
.endproc

; In: A and X = a text.  Starts a page under it.
.proc heading ; cold
    pha
    txa
    pha
    jsr paragraph_finish
    ldx #AREA_HEAD
    lda #YELLOW
    jsr area_open
    pla
    tax
    pla
    jsr print_line
    jmp page_open
.endproc

.proc page_open ; cold
    ldx #AREA_BODY
    lda #INK_COLOUR
    jsr area_open
    inc area_pauses
    rts
.endproc

; Starts a paragraph.  In: A = from how many lines on the page is cleared, if it has been read.
.proc paragraph_start ; cold
    ldx is_unread
    bne @below
    cmp lines_printed
    bcc page_open
    ldx lines_printed
    beq @done
@below:
    jmp print_newline
@done:
    rts
.endproc

; In: A and X = a text.
.proc say_and_go_on ; cold
    pha
    txa
    pha
    lda #0
    jsr paragraph_start
    pla
    tax
    pla
    jsr print_line
    lda #1
    sta is_unread
    rts
.endproc

; In: A and X = a text.
.proc say ; cold
    jsr say_and_go_on
    jmp paragraph_finish
.endproc

.proc paragraph_finish ; cold
    lda is_unread
    beq @done
@wait:
    jsr dialogue_key
    bne @wait
    lda #0
    sta is_unread
@done:
    rts
.endproc
