; Finding the cells of the map, and drawing all of it. map.rules says what a cell holds.

DARK_GREY   = 11
LIGHT_BLUE  = 14

drawn_for   = number            ; no text is shown meanwhile

.segment "RULES"

; In: Y = a row.  Points at it on the screen, in the colours and in the layers of the map.  Keeps X, Y.
.proc row_select
    lda screen_row_high,y
    sta screen_row+1
    lda screen_row_low,y
    jmp cells_point
.endproc

; As row_select, for a row that starts anywhere.  In: A and screen_row+1 = its address on the screen.
.proc cells_point
    sta screen_row
    sta colour_row
    clc
    adc #<(map_occupants - SCREEN)
    sta occupant_row
    sta terrain_row
    lda screen_row+1
    adc #>(map_occupants - SCREEN)
    sta occupant_row+1
    adc #LAYER_PAGES
    sta terrain_row+1
    lda screen_row+1
    adc #>(COLOUR_RAM - SCREEN)
    sta colour_row+1
.if ::HAS_WIDE_TILES
    lda screen_row
    clc
    adc #<(map_low_bytes - SCREEN)
    sta low_byte_row
    lda screen_row+1
    adc #>(map_low_bytes - SCREEN)
    sta low_byte_row+1
.endif
    rts
.endproc

.proc map_draw
    jsr map_screen_clear
    ldx #LAST_MAP_ROW
@row:
    txa
    tay
    jsr row_select
    ldy #SCREEN_COLUMNS-1
@cell:
    jsr cell_draw
    dey
    bpl @cell
    dex
    bne @row
    rts
.endproc

.proc map_screen_clear
    jsr screen_clear        ; leaves X = 0
    lda #WHITE              ; the status lines
    jsr row_paint
    inx
    lda #LIGHT_BLUE
    jmp row_paint
.endproc

CLEARED_STRIPS = (MAP_BYTES + 254) / 255
STRIP_BYTES = (MAP_BYTES + CLEARED_STRIPS - 1) / CLEARED_STRIPS

; The body of `map_blank`. The last strip overlaps the one before.
.proc map_blank
    lda #0
    ldx #STRIP_BYTES
@next:
.repeat CLEARED_STRIPS-1, i
    sta map + i * STRIP_BYTES - 1,x
.endrepeat
    sta map + MAP_BYTES - STRIP_BYTES - 1,x
    dex
    bne @next
    rts
.endproc
