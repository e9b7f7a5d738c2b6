; What the VIC-II shows. The top of the screen may be a stage, which has its own screen, characters and mode. Below
; it, a raster interrupt switches to the text.
;
; A stage has 24 rows, and scrolls by odd numbers of lines. The text below it is scrolled by 7, so its first row
; comes after the stage's last, wherever that is. The lines between them are black.

VIC_SPRITE_X        = $d000
VIC_SPRITE_Y        = $d001
VIC_SPRITE_X_HIGH   = $d010
VIC_CONTROL         = $d011
VIC_SPRITES_ON      = $d015
VIC_COLUMNS         = $d016
VIC_SPRITES_HIGHER  = $d017
VIC_SPRITES_BEHIND  = $d01b
VIC_SPRITES_MULTI   = $d01c
VIC_SPRITES_WIDER   = $d01d
VIC_SHARED_COLOURS  = $d022
VIC_SPRITE_SHARED   = $d025
VIC_SPRITE_COLOUR   = $d027

SPRITES             = 8
SPRITE_POINTERS     = $3f8      ; from a screen's start
TEXT_CONTROL        = $1b
STAGE_CONTROL       = $10
ARENA_CONTROL       = $19       ; so high that all of its last row is shown
BITMAP_CONTROL      = $3b
BLACK_CONTROL       = $70       ; a mode that the chip does not have
LOWEST_SCROLL       = 7
TEXT_COLUMNS_MODE   = $c8
MULTICOLOUR_MODE    = $10
NARROW_MODE         = $c0
TEXT_MEMORY         = SCREEN / 64 + FONT_ADDRESS / 1024
FIRST_ROW_LINE      = 48
SPLIT_LEAD          = 4         ; the interrupt comes this many lines early

CURSOR_ADDRESS      = $02c0
CURSOR_LINES        = 8
PORTRAIT_LEFT       = 24 + 8 * 33 - 1 - 256
PORTRAIT_TOP        = 54 + 8 * (TALK_TOP + 2) - 1

.segment "BSS"
stage:              .res 1
split_line:         .res 1
top_control:        .res 1
top_columns:        .res 1
top_memory:         .res 1
top_background:     .res 1
cursor_shown:       .res 1      ; its row, or 0
portrait_is_shown:  .res 1
window:             .res 1
text_pace:          .res 1      ; the letters of a paragraph that appear in a frame, or 0 for all
is_revealing:       .res 1

.segment "RODATA"
; By `Stage`.
stage_split:    .byte 0, FIRST_ROW_LINE + 8 * PANEL_TOP - SPLIT_LEAD, FIRST_ROW_LINE + 8 * TALK_TOP - SPLIT_LEAD
                .byte FIRST_ROW_LINE + 8 * ARENA_TOP - SPLIT_LEAD, 0, 0
stage_control:  .byte TEXT_CONTROL, STAGE_CONTROL, STAGE_CONTROL, ARENA_CONTROL
                .byte BITMAP_CONTROL, BLACK_CONTROL + 3
stage_columns:  .byte TEXT_COLUMNS_MODE, NARROW_MODE + MULTICOLOUR_MODE, NARROW_MODE + MULTICOLOUR_MODE
                .byte TEXT_COLUMNS_MODE + MULTICOLOUR_MODE, TEXT_COLUMNS_MODE + MULTICOLOUR_MODE, TEXT_COLUMNS_MODE
stage_memory:   .byte TEXT_MEMORY, 0, 0, ARENA_SCREEN / 64 + ARENA_SCREEN / 1024
                .byte SCREEN / 64 + BITMAP / 1024, TEXT_MEMORY

cursor_shape:   .byte $80, $e0, $f8, $fe, $f8, $e0, $80, $00

.segment "CODE"

.proc scenery_reset ; cold
    lda #0
    ldx #62
@blank:
    sta CURSOR_ADDRESS,x
    dex
    bpl @blank
    sta cursor_shown
    sta portrait_is_shown
    sta sprite_bits
    sta sprite_bits + 1
    sta sprite_bits + 2
    sta VIC_SPRITES_HIGHER
    sta VIC_SPRITES_WIDER
    sta VIC_SPRITES_BEHIND
    ldy #3 * (CURSOR_LINES - 1)
    ldx #CURSOR_LINES - 1
@line:
    lda cursor_shape,x
    sta CURSOR_ADDRESS,y
    dey
    dey
    dey
    dex
    bpl @line
    jmp stage_clear
.endproc

; The whole screen is plain text from this moment on.
.proc stage_clear
    lda #SCREEN_COLUMNS
    sta line_width
    ldx #WINDOW_PLAIN
    stx window
    stx is_revealing
    jsr stage_set           ; STAGE_TEXT is the same
    lda #0
    sta split_line
    jmp scenery_stop
.endproc

.proc scenery_stop
    lda #0
    sta VIC_SPRITES_ON
    lda #TEXT_CONTROL
    sta VIC_CONTROL
    jmp text_mode_set
.endproc

.proc text_mode_set
    lda #TEXT_MEMORY
    sta VIC_MEMORY
    lda #TEXT_COLUMNS_MODE
    sta VIC_COLUMNS
    lda #BACKGROUND_COLOUR
    sta VIC_BACKGROUND
    rts
.endproc

; In: X = a `Stage`, which is shown from the next frame on.
.proc stage_set
    php
    sei
    stx stage
    lda stage_control,x
    sta top_control
    lda stage_columns,x
    sta top_columns
    lda stage_memory,x
    sta top_memory
    lda #BACKGROUND_COLOUR
    sta top_background
    plp
    rts
.endproc

; The interrupt's work below the screen.
.proc scenery_frame
    ldx stage
    lda stage_split,x
    sta split_line
    lda stage_memory,x
    bne @still
    jmp view_frame
@still:
    lda top_control
    sta VIC_CONTROL
    lda top_columns
    sta VIC_COLUMNS
    lda top_memory
    sta VIC_MEMORY
    lda top_background
    sta VIC_BACKGROUND
    jmp lower_sprites_show
.endproc

; The interrupt's work below a stage. In the first of the black lines, no scrolling of a stage starts a row.
.proc scenery_split
    lda split_line
    beq @done
    ldx #BLACK_CONTROL + LOWEST_SCROLL
    clc
    adc #SPLIT_LEAD - 1
@above:
    cmp VIC_RASTER
    bcs @above
    stx VIC_CONTROL
    jsr text_mode_set
    lda stage
    cmp #STAGE_TALK
    bne @sprites_are_set
    jsr lower_sprites_show
@sprites_are_set:
    ldx #STAGE_CONTROL + LOWEST_SCROLL
    lda split_line
    clc
    adc #SPLIT_LEAD + LOWEST_SCROLL - 2
@black:
    cmp VIC_RASTER
    bcs @black
    ldy #10                 ; until the last black line has been drawn, and before the next stops the processor
@last_line:
    dey
    bne @last_line
    stx VIC_CONTROL
@done:
    rts
.endproc

; Sprites 3 to 6 are the quarters of a portrait, and 7 is the cursor.
.proc lower_sprites_show
    ldy #0                  ; those that are on
    lda cursor_shown
    beq @has_no_cursor
    asl
    asl
    asl
    ldx split_line
    beq @is_scrolled
    adc #LOWEST_SCROLL - 3
@is_scrolled:
    adc #FIRST_ROW_LINE + 2
    sta VIC_SPRITE_Y + 2 * 7
    lda frame_count
    and #$10
    cmp #$10
    lda #24
    adc #0
    sta VIC_SPRITE_X + 2 * 7
    lda #CURSOR_ADDRESS / 64
    sta SCREEN + SPRITE_POINTERS + 7
    lda #WHITE
    sta VIC_SPRITE_COLOUR + 7
    ldy #%10000000
@has_no_cursor:
    lda #%01111000
    sta VIC_SPRITE_X_HIGH
    sta VIC_SPRITES_MULTI
    tya
.if ::HAS_PORTRAITS
    ldx portrait_is_shown
    beq @done
    ldx window
    cpx #WINDOW_TALK
    bne @done
.repeat 4, i
    lda #PORTRAIT_LEFT + 24 * (i - i / 2 * 2)
    sta VIC_SPRITE_X + 2 * (3 + i)
    lda #PORTRAIT_TOP + 21 * (i / 2)
    sta VIC_SPRITE_Y + 2 * (3 + i)
    lda #PORTRAIT / 64 + i
    sta SCREEN + SPRITE_POINTERS + 3 + i
    lda PORTRAIT + 64 * i + 63
    sta VIC_SPRITE_COLOUR + 3 + i
.endrepeat
    lda #PORTRAIT_COLOUR_1
    sta VIC_SPRITE_SHARED
    lda #PORTRAIT_COLOUR_2
    sta VIC_SPRITE_SHARED + 1
    tya
    ora #%01111000
@done:
.endif
    sta VIC_SPRITES_ON
    rts
.endproc

; In: X = how many.  Keeps Y.
.proc frames_wait
@frame:
    lda frame_count
@same:
    cmp frame_count
    beq @same
    dex
    bne @frame
    rts
.endproc

; In: Y = how many glyphs of `line` to draw where screen_row points.  Draws them from the left, at `text_pace`.
.proc line_reveal
    sty column
    ldy #0
    beq @test
@put:
    lda line,y
    sta (screen_row),y
    lda line_inks,y
    sta (colour_row),y
    iny
    dex
    bne @test_the_end
    inx
    jsr frames_wait
@test:
    ldx text_pace
@test_the_end:
    cpy column
    bne @put
    rts
.endproc
