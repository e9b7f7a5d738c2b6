; The map on the stage. A step is a glide of eight frames, which the interrupt makes by itself, two pixels at a time.
;
; Twice in a glide the view passes a character's edge. For that, the game has drawn the other of two screens, and
; has repainted the one colour RAM just behind the beam. If it has not, the glide waits, so nothing ever tears.
; At rest the view lies half a character from such an edge, which leaves time for the next step's rules.

GLIDE_FRAMES        = 8
SCROLL_AT_REST      = 3
VIEW_CHARACTERS     = 39        ; the border hides the last column
OTHER_SCREEN        = (VIEW_SCREEN_A ^ VIEW_SCREEN_B) / 64
FIRST_VIEW_MEMORY   = VIEW_SCREEN_A / 64 + TILE_CHARACTERS / 1024
; Painting may start once the beam has passed its first rows, and must be done before it is back.
EARLIEST_PAINT_LINE = 112
LATEST_PAINT_LINE   = 170
; In halves, as a sprite's place across is kept, and in lines.
RIGHTMOST_FIGURE    = 175
LOWEST_FIGURE       = FIRST_ROW_LINE + 8 * PANEL_TOP - 12
LOWEST_IN_A_TALK    = FIRST_ROW_LINE + 8 * TALK_TOP - 22

KEY_REPEAT_SPEED    = $028b
KEY_REPEAT_DELAY    = $028c

map_column          = number
map_columns         = number + 1    ; 0 in a row that is off the map

.segment "ZEROPAGE"
animation:          .res 2

.segment "BSS"
; As `wardrobe.rs` writes it.
wardrobe:           .res WARDROBE_BYTES
tile_colours        = wardrobe
figure_colours      = wardrobe + 3
animated_tiles      = wardrobe + 5
top_left            = wardrobe + 6
top_right           = top_left + MOST_SHAPES
bottom_left         = top_left + 2 * MOST_SHAPES
bottom_right        = top_left + 3 * MOST_SHAPES
figure_frames       = top_left + 4 * MOST_SHAPES    ; each a sprite's pointer, less 128 if it is hires
figure_inks         = figure_frames + 8 * FIRST_TILE
character_colours   = figure_frames + 9 * FIRST_TILE
animation_frames    = character_colours + 256

view_memory:        .res 1
view_scroll:        .res 2      ; across and down
glide_is_due:       .res 1      ; not 0 until the interrupt has taken `glide_due`
flip_is_ready:      .res 1
frames_left:        .res 1
glide:              .res GLIDE_BYTES
sprite_bits:        .res 3      ; beyond 255, in multicolour, and hidden

.segment "CODE"

; The interrupt's work for a map.
.proc view_frame
    lda frames_left
    bne @glide
    lda glide_is_due
    beq @show
    jsr glide_take
@glide:
    jsr glide_advance
@show:
    lda view_scroll + 1
    ora top_control
    sta VIC_CONTROL
    lda view_scroll
    ora top_columns
    sta VIC_COLUMNS
    lda view_memory
    sta VIC_MEMORY
    ldx #2
@colour:
    lda tile_colours,x
    sta VIC_BACKGROUND,x
    dex
    bpl @colour
    jsr figures_show
.if ::MOST_ANIMATED > 0
    jsr tile_animate
.endif
    rts
.endproc

.proc glide_take
    ldx #GLIDE_BYTES - 1
@copy:
    lda glide_due,x
    sta glide,x
    dex
    bpl @copy
    inx
    stx glide_is_due
    lda #GLIDE_FRAMES
    sta frames_left
    rts
.endproc

; Out: X = the axis, A = its next scroll, and carry set if that passes a character's edge.
.proc scroll_foresee
    ldx glide + GLIDE_AXIS
    lda view_scroll,x
    clc
    adc glide + GLIDE_SCROLL
    cmp #8
    rts
.endproc

.proc glide_advance
    jsr scroll_foresee
    bcc @scroll
    lsr flip_is_ready
    bcc @done
    tay
    lda view_memory
    eor #OTHER_SCREEN
    sta view_memory
    tya
    and #7
@scroll:
    sta view_scroll,x
    dec frames_left
    ldx #SPRITES - 1
@figure:
    lda glide + GLIDE_X,x
    clc
    adc glide + GLIDE_ACROSS,x
    sta glide + GLIDE_X,x
    lda glide + GLIDE_Y,x
    clc
    adc glide + GLIDE_DOWN,x
    sta glide + GLIDE_Y,x
    dex
    bpl @figure
@done:
    rts
.endproc

.proc figures_show
    lda figure_colours
    sta VIC_SPRITE_SHARED
    lda figure_colours + 1
    sta VIC_SPRITE_SHARED + 1
    ldx #SPRITES - 1
@figure:
    lda glide + GLIDE_INK,x
    sta VIC_SPRITE_COLOUR,x
    lda glide + GLIDE_FRAME,x
    ldy frames_left
    cpy #GLIDE_FRAMES / 2
    bcs @has_its_frame
    and #$fe                ; a step ends standing
@has_its_frame:
    tay
    lda figure_frames,y
    cmp #$80
    rol sprite_bits + 1
    ora #$80
    sta VIEW_SCREEN_A + SPRITE_POINTERS,x
    sta VIEW_SCREEN_B + SPRITE_POINTERS,x
    lda #BLANK_SPRITE / 64  ; this cuts it off at the split
    sta SCREEN + SPRITE_POINTERS,x
    txa
    asl
    tay
    lda glide + GLIDE_X,x
    sec
    rol
    sta VIC_SPRITE_X,y
    rol sprite_bits
    lda glide + GLIDE_Y,x
    sta VIC_SPRITE_Y,y
    ldy stage
    cmp lowest_figure - STAGE_MAP,y
    bcs @is_known
    lda glide + GLIDE_X,x
    cmp #RIGHTMOST_FIGURE + 1
@is_known:
    rol sprite_bits + 2
    dex
    bpl @figure
    lda sprite_bits
    sta VIC_SPRITE_X_HIGH
    lda sprite_bits + 1
    sta VIC_SPRITES_MULTI
    lda sprite_bits + 2
    eor #$ff
    sta VIC_SPRITES_ON
    rts
.endproc

lowest_figure:  .byte LOWEST_FIGURE + 1, LOWEST_IN_A_TALK + 1

.if ::MOST_ANIMATED > 0
; Each of the first eight tiles of the characters has one frame in eight.
.proc tile_animate
    lda frame_count
    lsr
    lsr
    lsr
    and #3
    tax
    lda animation_low,x
    sta animation
    lda animation_high,x
    sta animation + 1
    lda frame_count
    and #7
    cmp animated_tiles
    bcs @done
    lsr
    ror
    ror
    ror
    tay
    ldx #32
@copy:
    lda (animation),y
    sta TILE_CHARACTERS,y
    iny
    dex
    bne @copy
@done:
    rts
.endproc

animation_low:
.repeat 4, i
    .byte <(animation_frames + 32 * MOST_ANIMATED * i)
.endrepeat
animation_high:
.repeat 4, i
    .byte >(animation_frames + 32 * MOST_ANIMATED * i)
.endrepeat
.endif

; Shows the view at rest, with `glide_due` as it starts.  In: X = the `Stage`.
.proc view_cut
    txa
    pha
    lda stage
    bne @settle
    sta frames_left
    sta glide_is_due
    lda #FIRST_VIEW_MEMORY
    sta view_memory
@settle:
    lda frames_left
    ora glide_is_due
    bne @settle
    sta flip_is_ready
    jsr figure_inks_resolve
    jsr view_draw
    pla
    pha
    tax
    ldy view_memory
    jsr view_paint
    sei
    jsr glide_take
    stx frames_left
    lda #SCROLL_AT_REST
    sta view_scroll
    sta view_scroll + 1
    lda view_memory
    eor #OTHER_SCREEN
    sta view_memory
    pla
    tax
    jsr stage_set
    cli
    rts
.endproc

; Waits until `glide_due` may be written.
.proc glide_await
    lda #GLIDE_FRAMES * 2   ; a held key does not repeat yet
    sta KEY_REPEAT_DELAY
    lda stage
    beq @done
@wait:
    lda glide_is_due
    bne @wait
@done:
    rts
.endproc

.proc glide_send
    jsr figure_inks_resolve
    inc glide_is_due
    rts
.endproc

; A figure that is black or white has its own colour.
.proc figure_inks_resolve
    ldx #SPRITES - 1
@figure:
    lda glide_due + GLIDE_INK,x
    cmp #WHITE + 1
    bcs @next
    lda glide_due + GLIDE_FRAME,x
    lsr
    lsr
    lsr
    tay
    lda figure_inks,y
    sta glide_due + GLIDE_INK,x
@next:
    dex
    bpl @figure
    rts
.endproc

; Makes the screen ready for the next time that the glide passes a character's edge.
.proc view_flip
    jsr view_draw
@wait:
    jsr beam_await
    lda glide_is_due
    bne @wait
    jsr scroll_foresee
    bcc @wait
    inc flip_is_ready
    ldx #STAGE_MAP
    ldy view_memory
    jmp view_paint
.endproc

.proc beam_await
@wait:
    lda VIC_RASTER
    cmp #EARLIEST_PAINT_LINE
    bcc @wait
    cmp #LATEST_PAINT_LINE
    bcs @wait
    rts
.endproc

; For a glide in which the view stands still: shows the cells as they are now, and waits until most of it is over.
.proc view_refresh
@start:
    lda glide_is_due
    bne @start
    jsr view_draw
    jsr beam_await
    lda view_memory
    tay
    eor #OTHER_SCREEN
    sta view_memory
    ldx #STAGE_MAP
    jsr view_paint
@wait:
    lda frames_left
    cmp #GLIDE_FRAMES / 2
    bcs @wait
    rts
.endproc

; A key or the joystick that is still held makes the next step in time.
.proc keys_hasten
    ldx #0
    stx KEY_REPEAT_DELAY
    inx
    stx KEY_REPEAT_SPEED
    lda JIFFY_CLOCK + 2
    sec
    sbc #REPEAT_JIFFIES
    sta joystick_jiffy
    rts
.endproc

; In: X = the `Stage`, Y = the `view_memory` that is shown.  Paints the colours of the other screen.
.proc view_paint
    stx row
    cpy #FIRST_VIEW_MEMORY
    beq @other
    jmp paint_VIEW_SCREEN_A
@other:
    jmp paint_VIEW_SCREEN_B
.endproc

; Draws the screen that is not shown, from the cell at `drawn_left` and `drawn_top`. With `drawn_half`, it starts
; in the middle of that cell along that axis: 1 for across, and 2 for down.
.proc view_draw
    lda view_memory
    eor #OTHER_SCREEN
    lsr
    lsr
    and #$fc
    sta colour_row + 1
    lda #0
    sta colour_row
    lda drawn_top
    sta row
    lda #(PANEL_TOP + 1) / 2
    sta counter
    lda drawn_half
    cmp #2
    bne @top_half
    lda colour_row + 1      ; both halves go to the first row
    sta screen_row + 1
    lda #0
    sta screen_row
    beq @cells
@next_row:
    jsr @advance
@top_half:
    lda colour_row
    sta screen_row
    lda colour_row + 1
    sta screen_row + 1
    jsr @advance
@cells:
    lda #0
    ldx row
    cpx chart_height
    bcs @is_measured
    lda land_rows_low,x
    sta pointer
    lda land_rows_high,x
    sta pointer + 1
    lda chart_width
@is_measured:
    sta map_columns
    jsr view_row_draw
    inc row
    dec counter
    bne @next_row
    rts
@advance:
    lda colour_row
    clc
    adc #SCREEN_COLUMNS
    sta colour_row
    bcc @done
    inc colour_row + 1
@done:
    rts
.endproc

; In: screen_row and colour_row = where the top and the bottom halves go.
.proc view_row_draw
    lda drawn_left
    sta map_column
    lda drawn_half
    and #1
    beq @starts_whole
    lda #$ff                ; the left half then goes to a later row, which is drawn over it
@starts_whole:
    sta column
@cell:
    ldx #0
    ldy map_column
    inc map_column
    cpy map_columns
    bcs @draw
    lda (pointer),y
    tay
    ldx chart_glyphs,y
@draw:
    ldy column
    lda top_left,x
    sta (screen_row),y
    lda bottom_left,x
    sta (colour_row),y
    iny
    lda top_right,x
    sta (screen_row),y
    lda bottom_right,x
    sta (colour_row),y
    iny
    sty column
    cpy #VIEW_CHARACTERS
    bcc @cell
    rts
.endproc
