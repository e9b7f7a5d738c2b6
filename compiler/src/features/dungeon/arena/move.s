; The body of `creature_move` in map.rules.

.segment "ZEROPAGE"
mover:      .res 1
new_place:  .res 1

.segment "RULES"

; In: X = a creature, Y = a cell of the rows that terrain_row selects.  Keeps X.
.proc creature_move
    stx mover
    sty new_place
    ldy creature_y,x
    lda map_rows_low,y
    sta screen_row
    sta colour_row
    lda map_rows_high,y
    sta screen_row+1
    eor #>(SCREEN ^ COLOUR_RAM)
    sta colour_row+1
    lda creature_x,x
    clc
    adc #LEVEL
    tay
    lda new_place
    cmp #LEVEL
    bcs @not_up
    dec creature_y,x
    bcc @placed
@not_up:
    sbc #LEVEL
    cmp #LEVEL
    bcc @placed
    sbc #LEVEL
    inc creature_y,x
@placed:
    sta creature_x,x
    lda (terrain_row),y
    and #BLOCKED - 1
    sta (terrain_row),y
    tax
    lda tile_glyph,x
    sta (screen_row),y
    lda tile_colour,x
    sta (colour_row),y
    ldy new_place
    lda (terrain_row),y
    ora #BLOCKED
    sta (terrain_row),y
    ldx mover
    lda creature_character,x
    tax
    lda character_glyph,x
    sta (screen_row),y
    lda character_colour,x
    sta (colour_row),y
    ldx mover
    rts
.endproc
