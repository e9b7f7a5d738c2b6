; Clearing the screen, and the backdrop of the menus.

.segment "CODE"

QUARTER_SCREEN = SCREEN_COLUMNS * SCREEN_ROWS / 4
LAST_ROW = SCREEN_COLUMNS * (SCREEN_ROWS - 1)

; Out: X = 0.  Destroys A.
.proc screen_clear
.if ::HAS_SCENERY
    jsr stage_clear
.endif
    ldx #QUARTER_SCREEN
@clear:
    lda #' '
.repeat 4, i
    sta SCREEN + i * QUARTER_SCREEN - 1,x
.endrepeat
    lda #INK_COLOUR
.repeat 4, i
    sta COLOUR_RAM + i * QUARTER_SCREEN - 1,x
.endrepeat
    dex
    bne @clear
    txa
    ldx #SCREEN_ROWS
@forget_text:
    sta row_lengths-1,x
    dex
    bne @forget_text
    rts
.endproc

; Leaves the title between two rows of FRAME_GLYPH.  Destroys A, X, Y.
.proc screen_title ; cold
    jsr screen_clear
.if ::PARADE > 0
    ldx #LAST_INKED_ROW
@paint:
    lda title_inks,x
    jsr row_paint
    dex
    bne @paint
.endif
    ldx #SCREEN_COLUMNS-1
@frame:
    lda #FRAME_GLYPH
    sta SCREEN,x
    sta SCREEN + LAST_ROW,x
    lda #FRAME_COLOUR
    sta COLOUR_RAM,x
    sta COLOUR_RAM + LAST_ROW,x
    dex
    bpl @frame
.if ::PARADE > 0
    ldx #PARADE-1
    ldy #3 * (PARADE-1)
@parade:
    lda tile_glyph+FIRST_PERSON_TILE-WALL,x
    sta SCREEN + PARADE_START,y
    lda tile_colour+FIRST_PERSON_TILE-WALL,x
    sta COLOUR_RAM + PARADE_START,y
    dey
    dey
    dey
    dex
    bpl @parade
.endif
    ldx #TEXT_TITLE
    jmp text_show
.endproc
