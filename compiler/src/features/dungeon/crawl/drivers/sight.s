; What the hero sees.
;
; A cell is visible if its parent, the next cell on the line to the hero, is visible and open. A solid
; cell has a second parent, so that walls show whole. `sight_lines` has three tables of offsets for the half
; below the hero, from the inside out: second parents, parents, and cells. The cells go on with the ring that
; a step can have left behind. The last two tables end with 0.

LETS_LIGHT_ON = VISIBLE | SEEN | FIRST_OPEN_CELL    ; or more

.segment "BSS"
sight_halves:   .res 2 * SIGHT_BYTES    ; `sight_lines`, and then the same for the half above the hero

sight_other_parent  = sight_halves
sight_parent        = sight_halves + SIGHT_CELLS
sight_cell          = sight_halves + 2 * SIGHT_CELLS + 1

.assert 2 * SIGHT_BYTES - 2 * SIGHT_CELLS - 1 <= 256, error, "X cannot reach the last cell of sight"

.segment "RULES"

; Negating an offset mirrors it through the hero. That is done once, and so adds nothing to a turn.
.proc sight_prepare ; cold
    ldx #SIGHT_BYTES
@next:
    lda sight_lines-1,x
    sta sight_halves-1,x
    eor #$ff
    tay
    iny
    tya
    sta sight_halves+SIGHT_BYTES-1,x
    dex
    bne @next
    rts
.endproc

.proc sight_update
    lda #SIGHT_ORIGIN
    ldx #<-1
    jsr sight_half
    lda #<-SIGHT_ORIGIN
    ldx #SIGHT_BYTES-1
    jmp sight_half
.endproc

; In: A = the hero's offset, X = 1 less than the half's first index.
.proc sight_half
    sta counter
    ldy creatures_y+HERO
    lda screen_row_high,y
    sta screen_row+1
    lda screen_row_low,y
    clc
    adc creatures_x+HERO
    bcc @back
    inc screen_row+1
@back:
    sec
    sbc counter
    bcs @point
    dec screen_row+1
@point:
    jsr cells_point
    ldy counter
    bne @lit
@shaded:
    ldy sight_other_parent,x
    lda (terrain_row),y
    ldy sight_cell,x
    cmp #LETS_LIGHT_ON
    lda (terrain_row),y
    bcs @grazed
    bmi @darken
@same:
    inx
    ldy sight_parent,x
    beq @ring
    lda (terrain_row),y
    cmp #LETS_LIGHT_ON
    bcc @shaded
    ldy sight_cell,x
@lit:
    lda (terrain_row),y
    bmi @same
    ora #VISIBLE | SEEN
    sta (terrain_row),y
    jsr cell_draw
    jmp @same
@grazed:
    and #TILE_BITS
    cmp #FIRST_OPEN_CELL
    bcc @lit
    lda (terrain_row),y
    bpl @same
@darken:
    jsr cell_darken
    jmp @same
@left_behind:
    lda (terrain_row),y
    bpl @onward
    jsr cell_darken
@onward:
    inx
@ring:
    ldy sight_cell,x
    bne @left_behind
    rts
.endproc

; In: A = a visible cell of terrain, Y = its offset.  Keeps X, Y.
.proc cell_darken
    and #<~VISIBLE
    sta (terrain_row),y
.if ::HAS_WIDE_TILES = 0
    cmp #SEEN | FIRST_STAIRS_TILE
    bcs cell_draw
    lda (occupant_row),y
    bne cell_draw
    lda #DARK_GREY          ; an empty plain tile keeps its glyph
    sta (colour_row),y
    rts
.else
    jmp cell_draw
.endif
.endproc
