; Finding, drawing and changing cells.

DARK_GREY   = 11
LIGHT_BLUE  = 14

.segment "ZEROPAGE"
drawn_for: .res 1

.segment "RULES"

; In: X = a creature.  As cell_here, for its cell.
.proc creature_cell
    lda creature_x,x
    sta here_x
    lda creature_y,x
    sta here_y
    jmp cell_here
.endproc

; Points at the row of `here`.  Out: Y = its column, A = its tile, carry set if that is open.  Keeps X.
.proc cell_here
    ldy here_y
    lda screen_row_low,y
    sta screen_row
    lda screen_row_high,y
    jmp cells_point
.endproc

; As cell_here, for a row that starts at any address on the screen.  In: screen_row = its low byte, A = its high.
.proc cells_point
    sta screen_row+1
    clc
    adc #>(TERRAIN - SCREEN)
    sta terrain_at+1
    adc #LAYER_PAGES
    sta occupant_at+1
    adc #>(COLOUR_RAM - TERRAIN - 256 * LAYER_PAGES)
    sta colour_row+1
    lda screen_row
    sta colour_row
    sta terrain_at
    sta occupant_at
    ldy here_x
    lda (terrain_at),y
    and #TILE
    cmp #FIRST_OPEN_TILE
    rts
.endproc

; In: A = a cell of terrain, Y = its offset.  Stores and draws it.  Keeps X, Y.
.proc cell_set
    sta (terrain_at),y
    jmp cell_draw
.endproc

; In: Y = a cell's offset.  Also notes whether its occupant is seen.  Keeps X, Y.
.proc cell_draw
    stx drawn_for
    lda (occupant_at),y         ; a creature + 1
    beq @terrain
    tax
    lda (terrain_at),y
    and #VISIBLE
    sta creature_seen-1,x
    beq @terrain
    lda creature_person-1,x
    clc
    adc #VISIBLE | SEEN | FIRST_PERSON_TILE
    bne @draw
@terrain:
    lda (terrain_at),y
@draw:
    cmp #SEEN
    bcc @done
    cmp #SEEN | FIRST_STAIRS_TILE   ; plain tiles out of sight are dim
    and #TILE
    tax
    lda tile_glyph,x
    sta (screen_row),y
    lda #DARK_GREY
    bcc @paint
    lda tile_colour,x
    bpl @paint
    lda floor_colour
@paint:
    sta (colour_row),y
@done:
    ldx drawn_for
    rts
.endproc

.proc map_draw
    jsr screen_clear
    ldx #LAST_MAP_ROW
@row:
    stx here_y
    jsr cell_here
    ldy #SCREEN_COLUMNS-1
@cell:
    jsr cell_draw
    dey
    bpl @cell
    dex
    bne @row
    lda #WHITE                  ; the status lines
    jsr row_paint
    inx
    lda #LIGHT_BLUE
    jmp row_paint
.endproc

; In: X = a creature on the map.  Takes it off.  Out: `here` = where it stood.  Keeps X.
.proc creature_lift
    jsr creature_cell
    lda #0
    sta creature_x,x
    sta creature_seen,x
    sta (occupant_at),y
    jmp cell_draw
.endproc

; In: X = a creature, Y = a direction, as in the actions.  As creature_enter, for the cell that way.
.proc creature_step
    clc
    lda creature_x,x
    adc step_x,y
    sta here_x
    clc
    lda creature_y,x
    adc step_y,y
    sta here_y
    jmp creature_enter
.endproc

; In: X = a creature.  Moves it to `here`, if that is free.  Keeps X, and `here` if it was off the map.
; Out: carry set if it moved; otherwise A = the occupant + 1, or 0 for a solid tile.
.proc creature_enter
    jsr cell_here
    lda (occupant_at),y
    bcc @done
    clc
    bne @done
    txa
    adc #1
    sta (occupant_at),y
    jsr cell_draw
    tya
    pha
    lda here_y
    pha
    lda creature_x,x
    beq @arrive
    jsr creature_cell
    lda #0
    sta (occupant_at),y
    jsr cell_draw
@arrive:
    pla
    sta creature_y,x
    pla
    sta creature_x,x
    sec
@done:
    rts
.endproc

; By direction. The two tables overlap.
step_x: .byte 0, 0, $ff, 1, 0, 0
step_y = step_x + 2
