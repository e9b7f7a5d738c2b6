; All slots in a cartridge: two sectors, one in each chip, that are written in turn.
;
; A save erases the older sector, copies the other slots into it, adds its own, and last of all writes the heading:
; where each slot ends, a count and its complement, and the game's mark. A sector with no whole heading does not count.

FLASH_SLOTS         = 3
SLOT_PAGES          = 84
FLASH_MARK_BYTES    = 4
FLASH_HEADING_BYTES = 2 * FLASH_SLOTS + 2 + FLASH_MARK_BYTES

; A chip is known by its first page in Ultimax, as EAPI wants it.
LOW_CHIP            = $80
HIGH_CHIP           = $e0

CIA2_TIMER          = $dd04
CIA2_INTERRUPTS     = $dd0d
CIA2_CONTROL        = $dd0e
TIMER_INTERRUPT     = $01
ALLOW_INTERRUPT     = $80
RUN_TIMER_ONCE      = $19

.segment "BSS"
flash_chip:         .res 1      ; the one with the newer sector
flash_place:        .res 2      ; in either sector
flash_copied_slot:  .res 1
flash_heading:      .res FLASH_HEADING_BYTES

FLASH_ENDS_LOW      = 0
FLASH_ENDS_HIGH     = FLASH_SLOTS
FLASH_COUNT         = 2 * FLASH_SLOTS
FLASH_MARK          = FLASH_COUNT + 2

.segment "RODATA"

; Where each slot starts, and then where the last must end.
flash_slot_pages:
.repeat FLASH_SLOTS + 1, i
    .byte 1 + i * SLOT_PAGES
.endrepeat

.segment "CODE"

.proc medium_read_open ; cold
    jsr sector_find
    ldx storage_slot
    jsr flash_slot_enter
    jsr flash_slot_has_ended
    lda #STORAGE_FAULT_EMPTY
    bcs storage_fail
    rts
.endproc

; Out: A = the next byte, or the carry set if there is none.
.proc medium_get ; cold
    ldx storage_slot
    jsr flash_slot_has_ended
    bcs @done
    jsr flash_read
    clc
    jmp flash_advance
@done:
    rts
.endproc

.proc storage_read_drop ; cold
    rts
.endproc

.proc medium_write_open ; cold
.if ::HAS_FRAMES
    jsr frames_stop
.endif
    jsr restore_key_disable
    jsr sector_find
    lda flash_chip
    eor #LOW_CHIP ^ HIGH_CHIP
    jsr eapi_erase
    bcs flash_fail
    ldx #FLASH_SLOTS-1
@slot:
    stx flash_copied_slot
    cpx storage_slot
    beq @next_slot
    jsr flash_slot_enter
@byte:
    ldx flash_copied_slot
    jsr flash_slot_has_ended
    bcs @next_slot
    jsr flash_read
    jsr flash_write
    bcc @byte
    rts
@next_slot:
    dex
    bpl @slot
    ldx storage_slot
    jmp flash_slot_enter
.endproc

; In: A = a byte.
.proc medium_put ; cold
    tay
    ldx storage_slot
    lda flash_place+1
    cmp flash_slot_pages+1,x
    tya
    bcc flash_write
    lda #STORAGE_FAULT_FULL
    jmp storage_fail
.endproc

.proc medium_write_close ; cold
    lda storage_fault
    bne restore_key_enable
    ldx storage_slot
    lda flash_place
    sta flash_heading + FLASH_ENDS_LOW,x
    lda flash_place+1
    sta flash_heading + FLASH_ENDS_HIGH,x
    inc flash_heading + FLASH_COUNT
    lda flash_heading + FLASH_COUNT
    eor #$ff
    sta flash_heading + FLASH_COUNT+1
    ldx #FLASH_MARK_BYTES-1
@mark:
    lda storage_mark,x
    sta flash_heading + FLASH_MARK,x
    dex
    bpl @mark
    inx
    stx flash_place
    stx flash_place+1
@byte:
    lda flash_heading,x
    jsr flash_write
    bcs restore_key_enable
    ldx flash_place
    cpx #FLASH_HEADING_BYTES
    bne @byte
    jmp restore_key_enable
.endproc

; While EAPI writes, the cartridge stands in for the vectors, and RESTORE would crash the machine. The key does
; nothing for as long as a timer holds its line down.
.proc restore_key_disable ; cold
    lda #1
    sta CIA2_TIMER
    lda #0
    sta CIA2_TIMER+1
    lda #ALLOW_INTERRUPT + TIMER_INTERRUPT
    sta CIA2_INTERRUPTS
    lda #RUN_TIMER_ONCE
    sta CIA2_CONTROL
    rts
.endproc

.proc restore_key_enable ; cold
    lda #TIMER_INTERRUPT
    sta CIA2_INTERRUPTS
    lda CIA2_INTERRUPTS
    rts
.endproc

; Out: flash_chip has the newer of the sectors that count, and flash_heading is its heading.
.proc sector_find ; cold
    lda #LOW_CHIP
    jsr sector_try
    bne @take_high
    lda flash_heading + FLASH_COUNT
    pha
    lda #HIGH_CHIP
    jsr sector_try
    tax
    pla
    cpx #0
    bne @take_low
    sec
    sbc flash_heading + FLASH_COUNT
    bmi @take_high
@take_low:
    lda #LOW_CHIP
    bne sector_try
@take_high:
    lda #HIGH_CHIP
    jmp sector_try
.endproc

; In: A = a chip.  Reads its heading.  Out: A = 0, with Z set, if it is whole. Else all its slots are made empty.
.proc sector_try ; cold
    sta flash_chip
    lda #0
    sta flash_place
    sta flash_place+1
@byte:
    jsr flash_read
    ldx flash_place
    sta flash_heading,x
    inc flash_place
    cpx #FLASH_HEADING_BYTES-1
    bne @byte
    lda flash_heading + FLASH_COUNT
    eor flash_heading + FLASH_COUNT+1
    cmp #$ff
    bne @is_broken
    ldx #FLASH_MARK_BYTES
@mark:
    lda flash_heading + FLASH_MARK-1,x
    eor storage_mark-1,x
    bne @is_broken
    dex
    bne @mark
    rts
@is_broken:
    lda #0
    ldx #FLASH_COUNT
@clear:
    sta flash_heading,x
    dex
    bpl @clear
    txa
    rts
.endproc

; In: X = a slot.  Keeps X.
.proc flash_slot_enter ; cold
    lda #0
    sta flash_place
    lda flash_slot_pages,x
    sta flash_place+1
    rts
.endproc

; In: X = a slot.  Out: the carry set if it has no byte at flash_place.  Keeps X.
.proc flash_slot_has_ended ; cold
    lda flash_place+1
    cmp flash_slot_pages+1,x
    bcs @done
    lda flash_place
    cmp flash_heading + FLASH_ENDS_LOW,x
    lda flash_place+1
    sbc flash_heading + FLASH_ENDS_HIGH,x
@done:
    rts
.endproc

; Out: A = the byte at flash_place in the newer sector.
.proc flash_read
    lda flash_chip
    jsr flash_aim
    jmp flash_fetch
.endproc

; In: A = the byte for flash_place in the other sector.  Moves on.  Out: the carry set on failure.
.proc flash_write
    sta eapi_byte
    lda flash_chip
    eor #LOW_CHIP ^ HIGH_CHIP
    jsr flash_aim
    jsr eapi_write
    bcc flash_advance
    jmp flash_fail
.endproc

; Keeps the carry.
.proc flash_fail
    lda #STORAGE_FAULT_PROTECTED
    jmp storage_fail
.endproc

; Keeps A and the carry.
.proc flash_advance
    inc flash_place
    bne @done
    inc flash_place+1
@done:
    rts
.endproc

; In: A = a chip.  Out: A = the bank of flash_place, X and Y = its address in Ultimax.
.proc flash_aim
    eor flash_place+1
    and #HIGH_CHIP
    eor flash_place+1
    tay
    ldx flash_place
    lda flash_place+1
.repeat 5
    lsr
.endrepeat
    ora #FIRST_SAVE_BANK
    rts
.endproc
