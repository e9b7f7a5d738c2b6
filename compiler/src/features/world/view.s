; Draws the part of a map that is in view. A step must take less than a frame, so the code for one column of the view
; is written out in RAM, with the addresses of each row in it.

LDX_ABSOLUTE_Y  = $be
LDA_ABSOLUTE_X  = $bd
STA_ABSOLUTE_Y  = $99
RTS_IMPLIED     = $60

; Of the code for one cell, and of the addresses in it.
CELL_CODE_BYTES = 15
CELL_OPERAND    = 1
GLYPH_OPERAND   = 7
COLOUR_OPERAND  = 13

.segment "BSS"

column_code:    .res VIEW_ROWS * CELL_CODE_BYTES + 1

.segment "RODATA"

cell_code:
        .byte LDX_ABSOLUTE_Y, 0, 0
        .byte LDA_ABSOLUTE_X, <chart_glyphs, >chart_glyphs
        .byte STA_ABSOLUTE_Y, 0, 0
        .byte LDA_ABSOLUTE_X, <chart_colours, >chart_colours
        .byte STA_ABSOLUTE_Y, 0, 0

.segment "CODE"

; Writes column_code for the chart, but for the addresses of its cells.
.proc view_prepare ; cold
        ldx #0
        stx row
@next_row:
        ldy #0
@copy:  lda cell_code,y
        sta column_code,x
        inx
        iny
        cpy #CELL_CODE_BYTES
        bne @copy
        lda row
        clc
        adc chart_view_row
        tay
        lda screen_row_low,y
        adc chart_view_column
        sta column_code - CELL_CODE_BYTES + GLYPH_OPERAND,x
        sta column_code - CELL_CODE_BYTES + COLOUR_OPERAND,x
        lda screen_row_high,y
        adc #0
        sta column_code - CELL_CODE_BYTES + GLYPH_OPERAND + 1,x
        eor #>(SCREEN ^ COLOUR_RAM)
        sta column_code - CELL_CODE_BYTES + COLOUR_OPERAND + 1,x
        inc row
        lda row
        cmp chart_view_rows
        bne @next_row
        lda #RTS_IMPLIED
        sta column_code,x
        rts
.endproc

; In: X = the map's column at the view's left edge, Y = its row at the top.
.proc view_blit
        stx column
        lda chart_view_rows
        sta counter
        ldx #0
        clc
@next_row:
        lda land_rows_low,y
        adc column
        sta column_code + CELL_OPERAND,x
        lda land_rows_high,y
        adc #0
        sta column_code + CELL_OPERAND + 1,x
        iny
        txa
        adc #CELL_CODE_BYTES
        tax
        dec counter
        bne @next_row
        ldy chart_view_columns
        dey
@next_column:
        jsr column_code
        dey
        bpl @next_column
        rts
.endproc

; Takes about a sixth of a second.
.proc view_pause ; cold
        ldy #128
@wait:  dex
        bne @wait
        dey
        bne @wait
        rts
.endproc
