; Drawing a cell whose tile lies in the terrain alone. wide_cells.s is for more tiles.

.segment "RULES"

; In: Y = a cell's offset.  Also notes whether its occupant is visible.  Keeps X, Y.
.proc cell_draw
    stx drawn_for
    lda (occupant_row),y        ; a creature + 1
    beq @terrain
    tax
    lda (terrain_row),y
    and #VISIBLE
    sta creatures_visibility-1,x
    beq @terrain
    lda creatures_person-1,x
    clc
    adc #VISIBLE | SEEN | FIRST_PERSON_TILE
    bne @draw
@terrain:
    lda (terrain_row),y
@draw:
    cmp #SEEN
    bcc @done
    cmp #SEEN | FIRST_STAIRS_TILE   ; plain tiles out of sight are dim
    and #TILE_BITS
    tax
    lda tile_glyph,x
    sta (screen_row),y
    lda #DARK_GREY
    bcc @paint
    lda tile_colour,x
    bpl @paint
    lda plan_colour
@paint:
    sta (colour_row),y
@done:
    ldx drawn_for
    rts
.endproc
