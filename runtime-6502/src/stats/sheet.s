; The steps that the compiled sheet_compute takes for each stat, around the pack's formulas.
; Values are signed numerators of WIDTH bytes, over denominators that the compiler knows.

NONE = $ff                      ; the rules' `none`, which also ends a list

.segment "ZEROPAGE"
stat_result:    .res WIDTH      ; where a formula leaves its value
stat_sum:       .res WIDTH
gear_slot = stat_result         ; these two are for sheet_add_gear, which runs before any formula
gear_changes = stat_sum

.segment "BSS"
gear_sums:      .res STATS * WIDTH

.segment "SHEET"

; Adds the `Add` traits of all that is worn to gear_sums. There is at least one slot.
.proc sheet_add_gear
    ldx #SLOTS
@next_slot:
    stx gear_slot
.if ::ITEMS < 256
    ldy my_worn-1,x
    lda item_changes_low,y
    sta gear_changes
    lda item_changes_high,y
    sta gear_changes+1
.else
    jsr wide_gear_changes
.endif
    ldy #0
    beq @test
@add:                       ; carry is clear: a stat is less than NONE
    tax
.repeat ::WIDTH, i
    iny
    lda (gear_changes),y
    adc gear_sums+i,x
    sta gear_sums+i,x
.endrepeat
    iny
@test:
    lda (gear_changes),y
    cmp #NONE
    bne @add
    ldx gear_slot
    dex
    bne @next_slot
    rts
.endproc

.if ITEMS >= 256
; In: X = a slot + 1.  Out: gear_changes = the changes of what is worn there.  An item takes two bytes.
.proc wide_gear_changes
    txa
    asl
    tax
    ldy my_worn-2,x
    lda #<item_changes_low
    sta gear_changes
    lda #>item_changes_low
    adc my_worn-1,x         ; carry is clear from the shift, and stays so
    sta gear_changes+1
    lda (gear_changes),y
    pha
    lda #<item_changes_high
    sta gear_changes
    lda #>item_changes_high
    adc my_worn-1,x
    sta gear_changes+1
    lda (gear_changes),y
    sta gear_changes+1
    pla
    sta gear_changes
    rts
.endproc
.endif

; In: X = a stat, stat_result = its own value.  Notes its base.  Out: stat_sum = the base with gear.  Keeps X.
.proc sheet_gather
    clc
.repeat ::WIDTH, i
    lda stat_result+i
    adc my_bonus+i,x
    sta my_base+i,x
.endrepeat
    clc
.repeat ::WIDTH, i
    lda my_base+i,x
    adc gear_sums+i,x
    sta stat_sum+i
.endrepeat
    rts
.endproc

; Both steps, for a stat with no traits but gear's `Add`.
.proc sheet_gather_and_store
    jsr sheet_gather
    jmp sheet_store
.endproc

; In: X = a stat, stat_result = its value with all traits.  Stores it as sheet_store does.
.proc sheet_store_result
.repeat ::WIDTH, i
    lda stat_result+i
    sta stat_sum+i
.endrepeat
    jmp sheet_store
.endproc

; In: X = a stat, stat_sum = its value.  Stores that, or its Min if that is more.  Keeps X.
.proc sheet_store
    sec
.repeat ::WIDTH, i
    lda stat_sum+i
    sta my_value+i,x
    sbc stat_min+i,x
.endrepeat
    bmi @raise              ; WIDTH has room for the difference, so it cannot overflow
    rts
@raise:
.repeat ::WIDTH, i
    lda stat_min+i,x
    sta my_value+i,x
.endrepeat
    rts
.endproc

; In: X = a stat.  Lowers its value to its Max.
.proc sheet_cap
    sec
.repeat ::WIDTH, i
    lda stat_max+i,x
    sbc my_value+i,x
.endrepeat
    bpl @done
.repeat ::WIDTH, i
    lda stat_max+i,x
    sta my_value+i,x
.endrepeat
@done:
    rts
.endproc
