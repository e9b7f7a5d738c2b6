; A choice among numbered options.

.segment "BSS"
option_offsets: .res MAX_OPTIONS
options_listed: .res 1
option:         .res 1

.segment "CODE"

; In: Y = the offset of a text's address in script_data.
.proc print_from_script ; cold
    iny
    lda (script_data),y
    tax
    dey
    lda (script_data),y
    jmp print_line
.endproc

; In: A and X = the choice: its number of options, its prompt or 0, and each option's text and target.
; Lists those not in option_hidden, and goes on at the chosen one's target. Returns only if all are hidden.
.proc choose ; cold
    sta script_data
    stx script_data+1
    ldy #0
    sty options_listed
    lda (script_data),y
    sta counter
@gather:
    ldx option_hidden,y
    lda #0
    sta option_hidden,y
    txa
    bne @hidden
    tya
    asl
    asl
    adc #3
    ldx options_listed
    sta option_offsets,x
    inc options_listed
@hidden:
    iny
    cpy counter
    bne @gather
    lda options_listed
    beq @done

    lda #KEEP_LINES
    jsr paragraph_start
    ldy #2
    lda (script_data),y
    beq @list
    dey
    jsr print_from_script
    jsr print_newline
@list:
    ldx #0
@next_option:
    stx option
    lda #YELLOW
    jsr print_item_number
    ldx option
    ldy option_offsets,x
    jsr print_from_script
    ldx option
    inx
    cpx options_listed
    bne @next_option
@wait:
    jsr dialogue_key
    sec
    sbc #'1'
    cmp options_listed
    bcs @wait
    tax
    ldy option_offsets,x
    iny
.repeat 2, i
    iny
    lda (script_data),y
    sta jump_target+i
.endrepeat
    lda #0
    sta is_unread
    jsr page_open
    pla
    pla
    jmp jump
@done:
    rts
.endproc

; In: X = a place in a list, from 0, and A = an ink.  Prints the digit that picks it.
.proc print_item_number ; cold
    sta ink
    txa
    clc
    adc #'1'
    jsr print_glyph
    lda #INK_COLOUR
    sta ink
    jmp print_space
.endproc
