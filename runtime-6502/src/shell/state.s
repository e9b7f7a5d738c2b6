; The variables of the menus. RAM starts as junk, so each is set before it is read.

.segment "ZEROPAGE"
screen_row:     .res 2
colour_row:     .res 2
text:           .res 2
pointer:        .res 2
number:         .res 2
row:            .res 1
column:         .res 1
message_row:    .res 1          ; the next free one, in a game with messages
counter:        .res 1
opponent:       .res 1          ; the number of a name
phrase:         .res 2

.segment "BSS"
row_lengths:        .res SCREEN_ROWS    ; of the text in each row
dice_are_seeded:    .res 1
