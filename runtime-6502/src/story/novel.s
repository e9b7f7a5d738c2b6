; The keys of a game that is only a story. They cannot be redefined.

.segment "RODATA"
sheet_key:  .byte 'C'
bag_key:    .byte 'B'
