; The bag, nine items to a page. A digit has the selected character wear or use one.

BAG_PAGE = 9

.segment "BSS"
bag_listed:     .res BAG_PAGE
bag_first:      .res 1          ; the item after which this page starts

; Borrowed from the sheet's formulas: the bag is drawn again after any of them has run.
bag_count   = stat_result
bag_cursor  = stat_result + 1

.segment "CODE"

; Returns after the last page, or once an item has been used.
.proc bag_screen ; cold
    lda #<word_bag_keys
    ldx #>word_bag_keys
    jsr print_keys
    lda #0
@turn_page:
    sta bag_first
    jsr bag_draw
@wait:
    jsr story_key
    bne @pick
    lda bag_cursor
    cmp #ITEMS
    bcc @turn_page
@done:
    rts
@pick:
    sec
    sbc #'1'
    cmp bag_count
    bcs @wait
    tay
    ldx bag_listed,y
    jsr item_use
    bcc @done
    jsr bag_draw
    jsr print_newline
    lda #LIGHT_RED
    sta ink
    lda #<word_cannot_use
    ldx #>word_cannot_use
    jsr print_line
    jmp @wait
.endproc

; Out: bag_cursor = the item after which the next page starts, or ITEMS if there is none.
.proc bag_draw ; cold
    ldx #AREA_BODY
    jsr area_open
    lda #<word_bag
    ldx #>word_bag
    jsr print_caption
    lda #0
    sta bag_count
    ldy bag_first
@next_item:
    sty bag_cursor
    cpy #ITEMS
    bcs @done
    iny
    lda bag_low,y
    ora bag_high,y
    beq @next_item
    ldx bag_count
    cpx #BAG_PAGE
    beq @done
    inc bag_count
    sty bag_cursor
    tya
    sta bag_listed,x
    lda #YELLOW
    jsr print_item_number
    ldy bag_cursor
    lda item_name_low,y
    ldx item_name_high,y
    jsr print
    lda #SCREEN_COLUMNS - 8
    jsr print_tab
    ldy bag_cursor
    lda bag_low,y
    ldx bag_high,y
    jsr print_number
    jsr print_newline
    ldy bag_cursor
    bne @next_item
@done:
    rts
.endproc
