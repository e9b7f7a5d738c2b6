; Finding and drawing the cells of the map. map.rules says what a cell holds.

DARK_GREY   = 11
LIGHT_BLUE  = 14

.segment "ZEROPAGE"
drawn_for: .res 1

.segment "RULES"

; In: Y = a row.  Points at it on the screen, in the colours and in both layers of the map.  Keeps X, Y.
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
    rts
.endproc

; In: A = a cell of terrain, Y = its offset.  Stores and draws it.  Keeps X, Y.
.proc cell_set
    sta (terrain_row),y
    jmp cell_draw
.endproc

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

.proc map_draw
    jsr screen_clear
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
    lda #WHITE                  ; the status lines
    jsr row_paint
    inx
    lda #LIGHT_BLUE
    jmp row_paint
.endproc
