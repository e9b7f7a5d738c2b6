; The party's bag, and what the selected character wears. Items count from 1; 0 is an empty slot.

; In item_kind; 0 is any other item, which includes gear that has no traits.
GEAR_WITH_TRAITS    = 1
USED_UP             = $80

.segment "BSS"
bag_low:    .res ITEMS + 1
bag_high:   .res ITEMS + 1

; Borrowed from the zero page of routines that do not run meanwhile.
item            = copy_from
bonus_changes   = stat_sum      ; not 0 once an item has changed a bonus

.segment "CODE"

.proc bag_empty ; cold
    lda #0
    ldx #ITEMS + 1
@clear:
    sta bag_low-1,x
    sta bag_high-1,x
    dex
    bne @clear
    rts
.endproc

; In: X = an item, `amount`. A count stops at 65535.
.proc item_add
    clc
    lda bag_low,x
    adc amount
    sta bag_low,x
    lda bag_high,x
    adc amount+1
    sta bag_high,x
    bcc @done
    lda #$ff
    sta bag_low,x
    sta bag_high,x
@done:
    rts
.endproc

; In: X = an item, `amount`.  Out: carry set if there are too few, and then none is taken.
.proc item_remove ; cold
    sec
    lda bag_low,x
    sbc amount
    tay
    lda bag_high,x
    sbc amount+1
    bcs @take
    sec
    rts
@take:
    sta bag_high,x
    tya
    sta bag_low,x
    clc
    rts
.endproc

; Sets `amount` to 1.  Keeps X.
.proc amount_one
    lda #1
    sta amount
    lsr
    sta amount+1
    rts
.endproc

; Takes one `item` from the bag.  Out: carry set if there is none.
.proc item_take ; cold
    ldx item
    jsr amount_one
    jmp item_remove
.endproc

; In: A = an item, X = a slot or NONE, `amount` = 0 to take the item from the bag.
; Out: carry set if it is refused, and then nothing changes.
.proc equip_put ; cold
    sta item
    stx slot
    tax
    lda item_archetypes_low,x
    ldy item_archetypes_high,x
    jsr list_first
    beq @allowed
@next_archetype:
    cmp my_archetype
    beq @allowed
    jsr list_next
    bne @next_archetype
@refuse:
    sec
    rts
@allowed:
    jsr equip_choose_slot
    cmp #NONE
    beq @refuse
    sta slot
    lda amount
    bne @wear
    jsr item_take
    bcs @refuse
@wear:
    lda item
    ldx slot
    jmp equip_swap
.endproc

; In: X = an item, `slot` = the one asked for or NONE.
; Out: A = that slot if it fits; with none asked for, the first empty one that fits, else the first that fits.
.proc equip_choose_slot ; cold
    lda item_slots_low,x
    ldy item_slots_high,x
    jsr list_first
    dey
@next:
    jsr list_next
    beq @none_empty
    cmp slot
    beq @done
    ldx slot
    bpl @next
    tax
    lda my_worn,x
    bne @next
    txa
@done:
    rts
@none_empty:
    ldx slot
    bpl @done
    ldy #0
    lda (list),y
    rts
.endproc

; In: X = a slot.
.proc equip_remove ; cold
    lda #0
    jmp equip_swap
.endproc

; In: A = an item or 0, X = a slot. What was there goes to the bag.
.proc equip_swap ; cold
    ldy my_worn,x
    sta my_worn,x
    tya
    tax
    beq @refresh
    jsr amount_one
    jsr item_add
@refresh:
    jmp character_refit
.endproc

; In: X = an item in the bag. Gear is put on; a tonic or a remedy is used up, unless it would do nothing.
; Out: carry set if nothing happens.
.proc item_use ; cold
    lda #0
    sta amount
    ldy item_kind,x
    bmi @use_up
    txa
    ldx #NONE
    jmp equip_put
@use_up:
    sta bonus_changes
    stx item
    lda bag_low,x
    ora bag_high,x
    beq @refuse
    lda item_changes_low,x
    ldy item_changes_high,x
    jsr list_first
    beq @remedy
@next_bonus:
    tax
.repeat ::WIDTH, i
    iny
    lda (list),y
    sta amount+i
    lda my_bonus+i,x
    pha
.endrepeat
    jsr bonus_add
.repeat ::WIDTH, i
    pla
    eor my_bonus+WIDTH-1-i,x
    ora bonus_changes
    sta bonus_changes
.endrepeat
    jsr list_next
    bne @next_bonus
    lda bonus_changes
    bne @take
@remedy:
    ldx item
    lda item_heal_low,x
    ora item_heal_high,x
    beq @refuse
    jsr healing_test
    beq @refuse
@take:
    jsr item_take
    jsr character_refresh
    ldy item
    lda item_heal_low,y
    ldx item_heal_high,y
    jsr amount_set
    jsr health_add
    clc
    rts
@refuse:
    sec
    rts
.endproc
