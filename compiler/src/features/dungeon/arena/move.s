; The body of `creature_move` in map.rules.

.segment "ZEROPAGE"
put_aside:  .res 1

.segment "RULES"

; In: X = a creature, Y = a cell of the rows that terrain_row selects.  Keeps X.
.proc creature_move
    lda terrain_row
    clc
    adc #<terrain_to_screen
    sta screen_row
    sta colour_row
    lda terrain_row+1
    adc #>terrain_to_screen     ; sets carry, as the terrain lies above the screen
    sta screen_row+1
    adc #>SCREEN_TO_COLOURS - 1
    sta colour_row+1
    lda (terrain_row),y
    ora #BLOCKED
    sta (terrain_row),y
    lda creature_glyph,x
    sta (screen_row),y
    lda creature_colour,x
    sta (colour_row),y
    sty put_aside
    lda creature_x,x
    adc #LEVEL                  ; carry is clear
    tay
    lda put_aside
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
    stx put_aside
    tax
    lda tile_glyph,x
    sta (screen_row),y
    lda tile_colour,x
    sta (colour_row),y
    ldx put_aside
    rts
.endproc
