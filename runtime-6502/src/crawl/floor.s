; Builds a floor: a grid of metatiles with doors between them, and then what is strewn over it.
;
; The compiler has checked that each metatile is open at the middle of its sides and in one piece.
; Every room gets a door to the north or the west, so all of a floor can be reached.
; A floor's record is its plan, its list of metatiles, then groups of a count, a least distance from the
; hero and a list of tiles, until a count of 0. A list is its last index and its entries.

PLAN_BYTES = 10

.segment "BSS"
plan:       .res PLAN_BYTES
plan_corner = plan              ; these three are a column and a row each
plan_end    = plan + 2
plan_size   = plan + 4
plan_loops  = plan + 6          ; out of 256: a room has both doors
plan_halls  = plan + 7          ; out of 256: a door is as wide as the wall allows
floor_colour = plan + 8
plan_scene  = plan + 9

; Borrowed from the formulas of an attack, as nobody fights while a floor is built.
room            = roll          ; its top left cell
run             = bonus
tile            = bonus + 1
list_at         = armour_class
least_distance  = armour_class + 1
is_narrow       = critical

.segment "RULES"

.proc floor_build
    lda #<floor_state_end
    sta list
    lda #>floor_state_end
    sta list+1
    lda #<map_pages
    ldx #>map_pages
    jsr memory_clear
    ldx depth
    lda floor_low-1,x
    sta floor_data
    lda floor_high-1,x
    sta floor_data+1
    ldy #PLAN_BYTES
    sty list_at
@copy:
    dey
    lda (floor_data),y
    sta plan,y
    tya
    bne @copy
    lda plan_corner+1
@next_row:
    sta room+1
    lda plan_corner
@next_room:
    sta room
    jsr room_lay
    jsr room_link
    lda room
    sec
    adc plan_size
    cmp plan_end
    bcc @next_room
    lda room+1
    adc plan_size+1             ; and the carry, for the wall
    cmp plan_end+1
    bcc @next_row
@next_group:
    ldy list_at
    lda (floor_data),y
    clc
    adc #4
    adc list_at
    sta list_at
    tay
    dey
    dey
    lda (floor_data),y
    bne @strew
    rts
@strew:
    sta run
    iny
    lda (floor_data),y
    sta least_distance
    jsr floor_strew
    jmp @next_group
.endproc

; Out: A = a random entry of the list at list_at.
.proc list_pick
    ldy list_at
    lda (floor_data),y
    jsr roll_byte
    sec
    adc list_at
    tay
    lda (floor_data),y
    rts
.endproc

; Puts `run` tiles on free ground, each cell that is far enough from the hero being as likely.
.proc floor_strew
    lda #SCREEN_COLUMNS-1
    jsr roll_byte
    sta here_x
    lda #LAST_MAP_ROW
    jsr roll_byte
    sta here_y
    jsr cell_here
    eor #GROUND
    ora (occupant_at),y
    bne floor_strew
    ldx #HERO
    jsr distance_measure
    cmp least_distance
    bcc floor_strew
    jsr list_pick
    jsr tile_put
    dec run
    bne floor_strew
    rts
.endproc

; A metatile is runs of tiles, row by row, with a run's length less 1 in the top two bits.
.proc room_lay
    jsr list_pick
    tax
    lda metatile_low,x
    sta pointer
    lda metatile_high,x
    sta pointer+1
    lda #0
    sta run
    lda room+1
    sta here_y
    lda plan_size+1
    sta row
@next_row:
    lda room
    sta here_x
    lda plan_size
    sta column
@next_cell:
    dec run
    bpl @put
    ldx #0
    lda (pointer,x)
    sta tile
    asl
    rol
    rol
    and #3
    sta run
    inc pointer
    bne @put
    inc pointer+1
@put:
    lda tile
    and #TILE
    jsr tile_put
    inc here_x
    dec column
    bne @next_cell
    inc here_y
    dec row
    bne @next_row
    rts
.endproc

; In: A = a tile.  Puts it at `here`. A person's tile is ground with such a creature on it, and the
; tiles after those are a person on something else.
.proc tile_put
.if ::HAS_STANDING_TILES
    cmp #FIRST_STANDING_TILE
    bcc @single
    tax
    lda standing_person-FIRST_STANDING_TILE,x
    pha
    lda standing_on-FIRST_STANDING_TILE,x
    bne @terrain
@single:
.endif
    pha
    cmp #FIRST_PERSON_TILE
    bcc @terrain
    lda #GROUND
@terrain:
    tax
    jsr cell_here
    txa
    sta (terrain_at),y
    pla
    sec
    sbc #FIRST_PERSON_TILE
    bcc @done
    tax
    beq @enter
    jsr character_select        ; under a new number, this becomes the monster's own copy
    lda monster_count
    inc monster_count
    clc
    adc #PEOPLE
    sta my_index
    tay
    txa
    sta creature_person,y
    ldx my_index
    jsr goal_set                ; so that it has a first turn
@enter:
    jmp creature_enter
@done:
    rts
.endproc

.proc room_link
    jsr dice_byte
    and #1
    tax
    lda room,x
    cmp plan_corner,x
    bne @sure
    txa
    eor #1
    tax
@sure:
    stx axis
    jsr side_open
    jsr axis_turn
    jsr dice_byte
    cmp plan_loops
    bcc side_open
    rts
.endproc

; Opens the wall before the room on `axis`, wherever that joins two open cells.
.proc side_open
    ldx axis
    lda room,x
    cmp plan_corner,x
    beq @done
    sta here,x
    jsr dice_byte
    cmp plan_halls
    ror
    sta is_narrow
    jsr axis_turn
    lda plan_size,x
    sta run
    lsr
    sta counter                 ; counts down to the middle
    lda room,x
    sta here,x
@next:
    jsr axis_turn
    lda counter
    beq @try
    bit is_narrow
    bmi @advance
@try:
    jsr cell_here
    bcc @advance
    dec here,x
    dec here,x
    jsr cell_here
    inc here,x
    bcc @back
    jsr cell_here
    lda #GROUND
    sta (terrain_at),y
@back:
    inc here,x
@advance:
    jsr axis_turn
    inc here,x
    dec counter
    dec run
    bne @next
    jmp axis_turn
@done:
    rts
.endproc

; Out: X = `axis`, which is now the other one.
.proc axis_turn
    lda axis
    eor #1
    sta axis
    tax
    rts
.endproc
