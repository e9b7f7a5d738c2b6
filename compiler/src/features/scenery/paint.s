; Gives each character of a view's screen its colour. This file is assembled once for each of the two, as BUFFER.
;
; It goes down in three bands, each of which the beam has passed when it is begun.

.segment "CODE"

; In: `row` = the `Stage`.
.proc paint_BUFFER
    ldy #VIEW_CHARACTERS - 1
@first_band:
.repeat 7, i
    ldx BUFFER + SCREEN_COLUMNS * i,y
    lda character_colours,x
    sta COLOUR_RAM + SCREEN_COLUMNS * i,y
.endrepeat
    dey
    bpl @first_band
    ldy #VIEW_CHARACTERS - 1
@second_band:
.repeat TALK_TOP - 7, i
    ldx BUFFER + SCREEN_COLUMNS * (7 + i),y
    lda character_colours,x
    sta COLOUR_RAM + SCREEN_COLUMNS * (7 + i),y
.endrepeat
    dey
    bpl @second_band
    lda row
    cmp #STAGE_TALK
    beq @done
    ldy #VIEW_CHARACTERS - 1
@third_band:
.repeat PANEL_TOP - TALK_TOP, i
    ldx BUFFER + SCREEN_COLUMNS * (TALK_TOP + i),y
    lda character_colours,x
    sta COLOUR_RAM + SCREEN_COLUMNS * (TALK_TOP + i),y
.endrepeat
    dey
    bpl @third_band
@done:
    rts
.endproc
