; The character sheet. It is printed whole each time, and the body shows one page of it.

VALUE_COLUMN    = 20
SCREEN_BYTES    = SCREEN_COLUMNS * SCREEN_ROWS
SCREEN_PAGES    = 4
SCREEN_LEAD     = 256 * SCREEN_PAGES - SCREEN_BYTES     ; a copy that starts this far into a page ends with one
ACTION_LEFT     = 2
ACTION_RIGHT    = 3
left_key        = key_table + ACTION_LEFT
right_key       = key_table + ACTION_RIGHT
ROW_PLAIN       = 0             ; in sheet_row_kind
ROW_POOL        = 1
ROW_HEALTH      = 2
ROW_CAPTION     = 3

.segment "BSS"
sheet_footer:   .res 2
sheet_member:   .res 1
sheet_skip:     .res 1
saved_screen:   .res 256 * SCREEN_PAGES + SCREEN_BYTES  ; with its colours

sheet_row = stat_result         ; borrowed, as no sheet is worked out while one is drawn

.segment "CODE"

; Shows the sheet, and then the dialogue as it was.
.proc sheet_over_dialogue ; cold
    clc
    jsr screen_keep
    lda lines_printed
    pha
    jsr sheet_visit
    jsr page_open
    pla
    sta lines_printed
    sec
    jmp screen_keep
.endproc

; In: carry clear to save the screen and its colours, or set to bring them back.  Destroys A, X, Y.
.proc screen_keep ; cold
    lda #<(saved_screen - SCREEN_LEAD)
    sta copy_to
    lda #>(saved_screen - SCREEN_LEAD)
    sta copy_to+1
    lda #<(SCREEN - SCREEN_LEAD)    ; the same for the colours
    sta copy_from
    lda #>(SCREEN - SCREEN_LEAD)
    jsr @pages
    lda #>(COLOUR_RAM - SCREEN_LEAD)
@pages:
    sta copy_from+1
    ldy #SCREEN_LEAD
    ldx #SCREEN_PAGES
@byte:
    bcs @bring_back
    lda (copy_from),y
    sta (copy_to),y
@bring_back:
    lda (copy_to),y
    sta (copy_from),y
    iny
    bne @byte
    inc copy_from+1
    inc copy_to+1
    dex
    bne @byte
    rts
.endproc

; As sheet_screen, in a game that then goes on.
.proc sheet_visit ; cold
    lda #<word_sheet_keys
    ldx #>word_sheet_keys
    jmp sheet_screen
.endproc

; In: A and X = the text that lists the keys.  Returns after the last page.
.proc sheet_screen ; cold
    sta sheet_footer
    stx sheet_footer+1
    lda #0
    sta sheet_member
@first_page:
    lda #0
@turn_page:
    sta sheet_skip
@draw:
    jsr sheet_draw
@wait:
    jsr story_key
    bne @other_key
    lda sheet_skip
    clc
    adc #BODY_LINES
    bcs @done
    cmp lines_printed
    bcc @turn_page
@done:
    rts
@other_key:
    tay
    sec
    sbc #'1'
    tax
    cpx #SLOTS
    bcc @take_off
    tya
    cmp bag_key
    beq @bag
    ldy #$ff
    cmp left_key
    beq @next_member
    ldy #1
    cmp right_key
    bne @wait
@next_member:
    sty sheet_row
@try_member:
    lda sheet_member
    clc
    adc sheet_row
    bpl @not_below
    lda #PEOPLE-1
@not_below:
    cmp #PEOPLE
    bcc @in_range
    lda #0
@in_range:
    sta sheet_member
    jsr character_select
    lda my_is_in_party
    beq @try_member
    bne @first_page
@take_off:
    jsr equip_remove
    jmp @draw
@bag:
    jsr bag_screen
    jmp @draw
.endproc

; Leaves sheet_member selected.
.proc sheet_draw ; cold
    lda sheet_footer
    ldx sheet_footer+1
    jsr print_keys
    jsr sheet_draw_party
    lda sheet_member
    jsr character_select
    ldx #AREA_BODY
    lda #WHITE
    jsr area_open
    lda sheet_skip
    sta lines_skipped
    jsr sheet_draw_class
    ldx #0
    beq @test
@next_row:
    stx sheet_row
    jsr sheet_draw_row
    ldx sheet_row
    inx
@test:
    cpx #SHEET_ROWS
    bne @next_row
.if ::SLOTS > 0
    jsr sheet_draw_gear
.endif
    jmp sheet_draw_skills
.endproc

.proc sheet_draw_party ; cold
    ldx #AREA_HEAD
    jsr area_open
    lda #0
    jsr character_select
@next:
    lda #GREY
    ldy my_index
    cpy sheet_member
    bne @name
    lda #YELLOW
@name:
    sta ink
    lda person_name_low,y
    ldx person_name_high,y
    jsr print_word
.if ::HAS_LEVELS
    jsr print_level
.else
    jsr print_space
.endif
    jsr party_next
    bcc @next
    jmp print_newline
.endproc

; Prints the level, and two spaces.
.proc print_level ; cold
    lda my_level
    ldx #0
    jsr print_number
    jsr print_space
    jmp print_space
.endproc

; In: A and X = a text.  Prints it and a space.
.proc print_word ; cold
    jsr print
    jmp print_space
.endproc

; In: A and X = the low and high byte of a number.
.proc print_number ; cold
    jsr amount_set
    jmp print_amount
.endproc

; In: A and X = a row's name.  Prints it, and goes on to where its value stands.
.proc print_label ; cold
    jsr print
    lda #VALUE_COLUMN
    jsr print_tab
    lda #WHITE
    sta ink
    rts
.endproc

.proc sheet_draw_class ; cold
.if ::HAS_LEVELS
    ldy my_archetype
    beq @level
    lda archetype_name_low-1,y
    ldx archetype_name_high-1,y
    jsr print_word
    jsr print_space
@level:
    lda #<word_level
    ldx #>word_level
    jsr print_word
    jsr print_level
    lda #<word_exp
    ldx #>word_exp
    jsr print_word
    lda my_exp
    ldx my_exp+1
    jsr amount_set
    lda my_exp+2
    sta amount+2
    jsr print_amount
    jsr exp_for_next_level
    bcs @description
    jsr print_maximum
@description:
    jsr print_newline
    ldy my_archetype
    beq @done
    ldx archetype_description_high-1,y
    beq @done
    lda #GREY
    sta ink
    lda archetype_description_low-1,y
    jmp print_line
.endif
@done:
    rts
.endproc

; Prints a slash and `amount`.
.proc print_maximum ; cold
    lda #'/'
    jsr print_glyph
    jmp print_amount
.endproc

; In: A and X = a text.
.proc print_caption ; cold
    ldy #CYAN
    sty ink
    jmp print_line
.endproc

; In: X = sheet_row.
.proc sheet_draw_row ; cold
    ldy sheet_row
    lda sheet_row_name_low,y
    ldx sheet_row_kind,y
    cpx #ROW_CAPTION
    bne @stat
    ldx sheet_row_name_high,y
    jmp print_caption
@stat:
    lda #INK_COLOUR
    sta ink
    jsr print_space
    ldy sheet_row
    lda sheet_row_name_low,y
    ldx sheet_row_name_high,y
    jsr print_label
    ldy sheet_row
    ldx sheet_row_stat,y
    txa
    pha
    lda sheet_row_kind,y
    beq @value
    cmp #ROW_POOL
    beq @pool
    lda my_current+HEALTH
    ldx my_current+HEALTH+1
    jsr print_number
    lda my_maximum+HEALTH
    ldx my_maximum+HEALTH+1
    jsr amount_set
    jmp @maximum
@value:
    jsr stat_rounded
    jsr print_amount
    jmp @gain
@pool:
    jsr pool_rounded
    jsr print_amount
    pla
    pha
    tax
    jsr stat_rounded
@maximum:
    jsr print_maximum
@gain:
    pla
    tax
    jsr stat_gain
    jsr amount_test
    beq @done
    lda #GREEN
    ldx amount+3
    bpl @open
    lda #LIGHT_RED
@open:
    sta ink
    jsr print_space
    lda #'('
    jsr print_glyph
    lda amount+3
    bmi @number
    lda #'+'
    jsr print_glyph
@number:
    jsr print_amount
    lda #')'
    jsr print_glyph
@done:
    jmp print_newline
.endproc

.proc sheet_draw_gear ; cold
    lda #<word_equipment
    ldx #>word_equipment
    jsr print_caption
    ldx #0
@next_slot:
    stx sheet_row
    lda #YELLOW
    jsr print_item_number
    ldy sheet_row
    lda slot_name_low,y
    ldx slot_name_high,y
    jsr print_label
    ldx sheet_row
    ldy my_worn,x
    lda item_name_low,y
    ldx item_name_high,y
    jsr print_line
    ldx sheet_row
    inx
    cpx #SLOTS
    bne @next_slot
    rts
.endproc

.proc sheet_draw_skills ; cold
    lda my_skill_count
    beq @done
    lda #CYAN
    sta ink
    lda #<word_skills
    ldx #>word_skills
    jsr print
    lda #INK_COLOUR
    sta ink
    lda #0
    sta sheet_row
@next_skill:
    jsr print_space
    ldx sheet_row
    ldy my_skills,x
    lda skill_name_low,y
    ldx skill_name_high,y
    jsr print
    inc sheet_row
    lda sheet_row
    cmp my_skill_count
    beq @end_line
    lda #','
    jsr print_glyph
    jmp @next_skill
@end_line:
    jmp print_newline
@done:
    rts
.endproc
