; Unpacks art, and shows what lies in the gallery: the portraits and the foes, in the RAM under the chips.
; `gallery.rs` describes it.

ARENA_BLANK     = '.'
FIRST_COPIED    = '-'           ; the arena has the font's digits and bars, at their own codes
COPIED_BYTES    = 8 * (FIRST_FOE_CHARACTER - FIRST_COPIED)
FOE_FLOOR       = ARENA_TOP - 1 ; the row of the bars

.segment "BSS"
foe_cells:      .res 1          ; across

.segment "CODE"

; In: unpack_from, unpack_to, and A = the processor's port meanwhile.
.proc art_unpack ; cold
    sta PROCESSOR_PORT
.if ::IS_ON_CARTRIDGE
    jsr art_copy
.else
    jsr unpack
.endif
    jmp chips_show
.endproc

; In: unpack_to, and unpack_from = a length and so many bytes.
.proc art_copy
    ldy #1
    lda (unpack_from),y
    tax
    dey
    lda (unpack_from),y
    pha
    clc
    lda unpack_from
    adc #2
    sta unpack_from
    bcc @pages
    inc unpack_from + 1
@pages:
    dex
    bmi @rest
@page:
.repeat 2, i
    lda (unpack_from),y
    sta (unpack_to),y
    iny
.endrepeat
    bne @page
    inc unpack_from + 1
    inc unpack_to + 1
    bne @pages
@rest:
    pla
    tax
    beq @done
@byte:
    lda (unpack_from),y
    sta (unpack_to),y
    iny
    dex
    bne @byte
@done:
    rts
.endproc

; Keeps X, Y and the carry.
.proc chips_show
    lda #WITHOUT_ROMS
    sta PROCESSOR_PORT
    rts
.endproc

; In: X = an exhibit.  Out: `pointer` at it, with the chips hidden; or Z set if this gallery lacks it.
.proc exhibit_find
    lda #ONLY_RAM
    sta PROCESSOR_PORT
    lda GALLERY,x
    sta pointer
    lda GALLERY + EXHIBITS,x
    sta pointer + 1
    rts
.endproc

; In: X = an exhibit.
.proc portrait_hang ; cold
    ldy #0
    sty portrait_is_shown
    jsr exhibit_find
    beq @done
@copy:
    lda (pointer),y
    sta PORTRAIT,y
    iny
    bne @copy
    inc portrait_is_shown
@done:
    jmp chips_show
.endproc

.if ::HAS_BATTLES
.proc arena_open ; cold
    ldx #COPIED_BYTES / 2
@copy:
.repeat 2, i
    lda font + 8 * FIRST_COPIED + i * COPIED_BYTES / 2 - 1,x
    sta ARENA_SCREEN + 8 * FIRST_COPIED + i * COPIED_BYTES / 2 - 1,x
.endrepeat
    dex
    bne @copy
    txa
    ldx #7
@blank:
    sta ARENA_SCREEN + 8 * ARENA_BLANK,x
    dex
    bpl @blank
    lda #ARENA_BLANK
    ldx #ARENA_TOP * SCREEN_COLUMNS / 2
@clear:
    sta ARENA_SCREEN - 1,x
    sta ARENA_SCREEN + ARENA_TOP * SCREEN_COLUMNS / 2 - 1,x
    dex
    bne @clear
    lda #FOE_COLOUR_1
    sta VIC_SHARED_COLOURS
    lda #FOE_COLOUR_2
    sta VIC_SHARED_COLOURS + 1
    ldx #STAGE_ARENA
    jsr stage_set
    lda #FOE_BACKGROUND
    sta top_background
    rts
.endproc

; In: X = a row of the arena, A = a column.  Out: screen_row and colour_row point there.
.proc arena_point
    clc
    adc screen_row_low,x
    sta screen_row
    sta colour_row
    lda screen_row_high,x
    adc #>(COLOUR_RAM - SCREEN)
    sta colour_row + 1
    sec
    sbc #>(COLOUR_RAM - ARENA_SCREEN)
    sta screen_row + 1
    rts
.endproc

; In: A = a column.  Puts the line below the foes, and starts a new one.
.proc arena_caption
    ldx #FOE_FLOOR
    jsr arena_point
    ldy line_length
    bne @next
@copy:
    lda line,y
    cmp #' '
    bne @put
    lda #ARENA_BLANK
@put:
    sta (screen_row),y
    lda line_inks,y
    sta (colour_row),y
@next:
    dey
    bpl @copy
    iny
    sty line_length
    rts
.endproc

; Draws the foe of `staged`.  In: A = a `FoeLook`.
.proc foe_draw
    sta opponent
    lda staged + STAGING_FIRST_CHARACTER
    sta counter
    ldx staged + STAGING_EXHIBIT
    jsr exhibit_find
    beq @done
    jsr @next_byte
    sta foe_cells
    jsr @next_byte
    sta row
@next_row:
    ldx row
    lda staged + STAGING_COLUMN
    jsr arena_point
    lda #0
    sta column
@next_cell:
    jsr @next_byte
    beq @is_drawn
    pha
    jsr @character_copy
    jsr chips_show
    ldy column
    pla
    ldx opponent
    cpx #FOE_LOOK_STRUCK
    bne @has_its_colour
    and #8                  ; multicolour or hires, as it was
    ora #WHITE
@has_its_colour:
    sta (colour_row),y
    lda counter
    cpx #FOE_LOOK_GONE
    bne @put
    lda #ARENA_BLANK
@put:
    sta (screen_row),y
    inc counter
    dec PROCESSOR_PORT
@is_drawn:
    inc column
    lda column
    cmp foe_cells
    bne @next_cell
    inc row
    lda row
    cmp #FOE_FLOOR
    bne @next_row
@done:
    jmp chips_show

@character_copy:
    lda #ARENA_SCREEN / 256 / 8
    sta number + 1
    lda counter
.repeat 3
    asl
    rol number + 1
.endrepeat
    sta number
    ldy #7
@byte:
    lda (pointer),y
    sta (number),y
    dey
    bpl @byte
    lda #8
    bne @advance

; Out: A, with Z set if it is 0.
@next_byte:
    ldy #0
    lda (pointer),y
    tax
    lda #1
@advance:
    clc
    adc pointer
    sta pointer
    bcc @advanced
    inc pointer + 1
@advanced:
    txa
    rts
.endproc
.endif

.if ::HAS_PICTURES
; A bitmap covers the font, which waits in the gallery's place meanwhile.
.proc font_stash ; cold
    lda #>font
    ldx #>FONT_STASH
    jmp font_copy
.endproc

.proc font_restore ; cold
    lda #>FONT_STASH
    ldx #>font
    jmp font_copy
.endproc

; In: A and X = the first pages to copy from and to.
.proc font_copy ; cold
    sta pointer + 1
    stx number + 1
    ldy #0
    sty pointer
    sty number
    dec PROCESSOR_PORT
    ldx #8
@copy:
    lda (pointer),y
    sta (number),y
    iny
    bne @copy
    inc pointer + 1
    inc number + 1
    dex
    bne @copy
    jmp chips_show
.endproc

; In: A = the background, X = the register of the columns.
.proc bitmap_show ; cold
    pha
    txa
    pha
    ldx #STAGE_PICTURE
    jsr stage_set
    pla
    sta top_columns
    pla
    sta top_background
    rts
.endproc
.endif
