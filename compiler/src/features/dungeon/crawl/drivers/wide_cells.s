; Drawing a cell whose tile takes two bytes, in place of cells.s.

.segment "ZEROPAGE"
drawn_at:   .res 1
look_page:  .res 2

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
    adc #<FIRST_PERSON_TILE
    tax
    lda #VISIBLE | SEEN | (FIRST_PERSON_TILE >> 8)
    adc #0
    bne @draw
@terrain:
    lda (low_byte_row),y
    tax
    lda (terrain_row),y
@draw:
    cmp #SEEN
    bcc @done
    pha
    cpx #<FIRST_STAIRS_TILE     ; plain tiles out of sight are dim
    sbc #SEEN | (FIRST_STAIRS_TILE >> 8)
    pla
    php
    sty drawn_at
    jsr tile_look
    plp
    bcs @paint
    lda #DARK_GREY
@paint:
    ldy drawn_at
    sta (colour_row),y
    txa
    sta (screen_row),y
@done:
    ldx drawn_for
    rts
.endproc

; In: A = a cell of terrain, X = its low byte.  Out: A = its colour, X = its glyph.
.proc tile_look
    and #TILE_BITS
    pha
    clc
    adc #>(tile_glyph - WALL)
    sta look_page+1
    lda #<(tile_glyph - WALL)
    sta look_page
    txa
    tay
    lda (look_page),y
    tax
    pla
    adc #>(tile_colour - WALL)  ; carry is still clear
    sta look_page+1
    lda #<(tile_colour - WALL)
    sta look_page
    lda (look_page),y
    bpl @own
    lda plan_colour
@own:
    rts
.endproc
