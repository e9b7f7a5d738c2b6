; What the hero sees.
;
; A cell is visible if its parent, the next cell on the line to the hero, is visible and open. A solid
; cell has a second parent, so that walls show whole. The tables cover the half below the hero, from the
; outside in, and start with the ring that a step can have left behind. EOR #$ff mirrors an offset
; through the hero, which gives the other half.

LETS_LIGHT_ON = VISIBLE | SEEN | FIRST_OPEN_CELL    ; or more

.segment "ZEROPAGE"
mirror: .res 1

.segment "RULES"

.proc sight_update
    ldy creatures_y+HERO
    jsr row_select
    ldy creatures_x+HERO
    lda (terrain_row),y
    ora #VISIBLE | SEEN
    jsr cell_set
    lda #0
    jsr sight_half
    lda #$ff
    jmp sight_half
.endproc

; In: A = the mirror.
.proc sight_half
    sta mirror
    eor #SIGHT_ORIGIN
    sta counter
    ldx creatures_y+HERO
    ldy screen_row_high,x
    lda screen_row_low,x
    clc
    adc creatures_x+HERO
    bcc @back
    iny
@back:
    sec
    sbc counter
    bcs @point
    dey
@point:
    sty screen_row+1
    jsr cells_point
    ldx #SIGHT_CELLS-1
@next:
    cpx #SIGHT_RING
    bcc @judge
    lda sight_parent-SIGHT_RING,x
    eor mirror
    tay
    lda (terrain_row),y
    cmp #LETS_LIGHT_ON
    bcs @judge
    lda sight_other_parent-SIGHT_RING,x
    eor mirror
    tay
    lda (terrain_row),y
    cmp #LETS_LIGHT_ON
    bcc @judge
    lda sight_cell,x
    eor mirror
    tay
    lda (terrain_row),y
    and #TILE_BITS
    eor #$ff
    cmp #256 - FIRST_OPEN_CELL  ; carry is set for a solid tile
@judge:
    lda sight_cell,x
    eor mirror
    tay
    lda (terrain_row),y
    bcs @light
    bpl @same
    and #<~VISIBLE
    bne @change
@light:
    bmi @same
    ora #VISIBLE | SEEN
@change:
    jsr cell_set
@same:
    dex
    bpl @next
    rts
.endproc
