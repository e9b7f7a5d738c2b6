; The crawl's variables.
;
; A creature's number is that of its record: first the people, then the monsters of this floor.
; The map has the screen's shape, so a cell has one offset in the terrain, the occupants and the screen.

HERO        = 0
EXP_BYTES   = 3
VISIBLE     = $80               ; in a cell of terrain, with the tile in the rest
SEEN        = $40
TILE        = $3f
GROUND      = FIRST_OPEN_TILE   ; tile 0 is the wall; the compiler sorts the others by what they do
LAYER_PAGES = 5                 ; a screen, and a page that sight may read past its end

ACTION_SKILL        = 5
ACTION_NEXT_SKILL   = 6
ACTION_SHEET        = 7
ACTION_BAG          = 8
sheet_key           = key_table + ACTION_SHEET
bag_key             = key_table + ACTION_BAG

.segment "ZEROPAGE"
terrain_at:     .res 2
occupant_at:    .res 2
here:           .res 2          ; a column and a row
here_x = here
here_y = here + 1
axis:           .res 1          ; 0 across, 1 down
floor_data:     .res 2          ; the record of the floor that is being built
depth:          .res 2          ; from 1
joystick_action:    .res 1      ; what the last key stands for if it came from the joystick, or NONE

; What the formulas of an attack give.
roll:           .res 2
bonus:          .res 2
armour_class:   .res 2
critical:       .res 1
hit:            .res 1
damage = skill_amount

.segment "BSS"
; All from here to floor_state_end is cleared for each floor.
map_pages:          .res 256 * (2 * LAYER_PAGES + 1)
creature_x:         .res RECORDS    ; 0 if it is not on the map
creature_y:         .res RECORDS
creature_person:    .res RECORDS
creature_seen:      .res RECORDS    ; VISIBLE or 0
creature_goal_x:    .res RECORDS    ; 0 for none
creature_goal_y:    .res RECORDS
creature_blocked:   .res RECORDS    ; 1 + the axis on which its last step failed, or 0
creature_ahead:     .res RECORDS    ; while it steps round others: 1 + the direction that it wants, else 0
creature_aside:     .res RECORDS    ; and the direction that it takes instead
monster_count:      .res 1
floor_state_end = monster_count + 1

TERRAIN = (map_pages + 255) / 256 * 256 + 256

trail:          .res 2          ; where the hero last stood
chosen_skill:   .res 1          ; a place in my_skills
exp_owed:       .res EXP_BYTES  ; to the companions
