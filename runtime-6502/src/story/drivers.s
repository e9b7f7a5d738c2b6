; The story's drivers besides printing: calling a formula, and putting the screen aside.

left_key        = key_table + 2
right_key       = key_table + 3

SCREEN_BYTES    = SCREEN_COLUMNS * SCREEN_ROWS
SCREEN_PAGES    = 4
SCREEN_LEAD     = 256 * SCREEN_PAGES - SCREEN_BYTES     ; a copy that starts this far into a page ends with one

.segment "BSS"
saved_screen:   .res 2 * KEPT_CELLS + SCREEN_LEAD   ; with its colours

.segment "CODE"

; In: `formula` = the routine of a condition or of a check's dice.
.proc condition_holds
    jmp (formula)
.endproc

check_dice_roll = condition_holds
formula_reckon = condition_holds
numbered_condition_holds = condition_holds

.proc screen_keep ; cold
    clc
    jmp screen_copy
.endproc

.proc screen_bring_back ; cold
    sec
    jmp screen_copy
.endproc

; In: carry clear to save the screen and its colours, or set to bring them back.  Destroys A, X, Y.
.proc screen_copy ; cold
.if ::HAS_SCENERY
    ldx #KEPT_CELLS / 2     ; only the window of a dialogue
@cells:
    bcs @bring_back
.repeat 2, i
    lda SCREEN + SCREEN_BYTES - KEPT_CELLS + KEPT_CELLS / 2 * i - 1,x
    sta saved_screen + KEPT_CELLS / 2 * i - 1,x
    lda COLOUR_RAM + SCREEN_BYTES - KEPT_CELLS + KEPT_CELLS / 2 * i - 1,x
    sta saved_screen + KEPT_CELLS + SCREEN_LEAD + KEPT_CELLS / 2 * i - 1,x
.endrepeat
@bring_back:
.repeat 2, i
    lda saved_screen + KEPT_CELLS / 2 * i - 1,x
    sta SCREEN + SCREEN_BYTES - KEPT_CELLS + KEPT_CELLS / 2 * i - 1,x
    lda saved_screen + KEPT_CELLS + SCREEN_LEAD + KEPT_CELLS / 2 * i - 1,x
    sta COLOUR_RAM + SCREEN_BYTES - KEPT_CELLS + KEPT_CELLS / 2 * i - 1,x
.endrepeat
    dex
    bne @cells
.else
    lda #<(saved_screen - SCREEN_LEAD)
    sta pointer
    lda #>(saved_screen - SCREEN_LEAD)
    sta pointer+1
    lda #<(SCREEN - SCREEN_LEAD)    ; the same for the colours
    sta screen_row
    lda #>(SCREEN - SCREEN_LEAD)
    jsr @pages
    lda #>(COLOUR_RAM - SCREEN_LEAD)
@pages:
    sta screen_row+1
    ldy #SCREEN_LEAD
    ldx #SCREEN_PAGES
@byte:
    bcs @bring_back
    lda (screen_row),y
    sta (pointer),y
@bring_back:
    lda (pointer),y
    sta (screen_row),y
    iny
    bne @byte
    inc screen_row+1
    inc pointer+1
    dex
    bne @byte
.endif
    rts
.endproc
