; A slot on a disk: the files A and B, which take turns. Each starts with a count and the count's complement.
;
; A save is written as the draft C, and renamed once it is whole. The old file is then scratched, so the counts
; decide only after a power cut.

; A file is known by the channel that it is opened on.
FILE_A          = 2
FILE_B          = 3
FILE_DRAFT      = 4
BUFFER_CHANNEL  = 5
FILE_BLOCK_BYTES = 254

.segment "BSS"
storage_file:       .res 1      ; A or B
storage_count:      .res 1
storage_b_fault:    .res 1
storage_b_count:    .res 1
storage_room:       .res 1      ; what the draft's last block has left

.segment "RODATA"
storage_for_writing:
    .byte ",S,W", 0

.segment "CODE"

.proc medium_read_open ; cold
.if ::HAS_FRAMES
    jsr frames_stop
.endif
    jsr file_find
    jsr storage_fail
    bne @done
    lda storage_file
    jmp drive_talk
@done:
    rts
.endproc

; Out: A = the next byte, or the carry set if there is none.
.proc medium_get ; cold
    lda SERIAL_STATUS
    bne @judge
    jsr kernal_acptr
    tay
    lda SERIAL_STATUS
    and #$ff - SERIAL_IS_LAST
@judge:
    cmp #1
    tya
    rts
.endproc

.proc storage_read_drop ; cold
    jsr kernal_untlk
    lda #FILE_A
    jsr drive_close
    lda #FILE_B
.if ::HAS_FRAMES
    jsr drive_close
    jmp frames_start
.else
    jmp drive_close
.endif
.endproc

.proc medium_write_open ; cold
.if ::HAS_FRAMES
    jsr frames_stop
.endif
    jsr file_find
    pha
    jsr storage_read_drop
.if ::HAS_FRAMES
    jsr frames_stop
.endif
    pla
    cmp #STORAGE_FAULT_NO_DRIVE
    beq storage_fail
    jsr other_file_scratch  ; a power cut may have left either of these
    jsr draft_scratch
    lda #FILE_DRAFT
    jsr file_open
    ldy #0
@mode:
    lda storage_for_writing,y
    beq @is_named
    jsr kernal_ciout
    iny
    bne @mode
@is_named:
    sty storage_room        ; not 0, as no block has ended
    jsr draft_block_begin
    bne @done
    inc storage_count
    lda storage_count
    jsr medium_put
    lda storage_count
    eor #$ff
    jmp medium_put
@done:
    rts
.endproc

; In: A = a byte.
.proc medium_put ; cold
    ldx SERIAL_STATUS
    bne @count              ; the drive has stopped listening, and will be asked why
    jsr kernal_ciout
@count:
    dec storage_room
    beq draft_block_begin
    rts
.endproc

; A 1541 warns of a full disk while the file can still be closed. After that its blocks would be lost.
; Out: Z set unless there is a fault.
.proc draft_block_begin ; cold
    jsr draft_check
    bne @done
    lda #FILE_BLOCK_BYTES
    sta storage_room
    lda #SERIAL_DATA + FILE_DRAFT
    jsr drive_listen
    lda #0
@done:
    rts
.endproc

; Ends what is being sent.  Out: as storage_fail.
.proc draft_check ; cold
    jsr kernal_unlsn
    lda SERIAL_STATUS
    pha
    jsr drive_report
    jsr storage_fail
    pla
    beq storage_fail
    lda #STORAGE_FAULT_DAMAGED
    jmp storage_fail
.endproc

.proc medium_write_close ; cold
    lda storage_fault
    beq @is_whole
    cmp #STORAGE_FAULT_FULL
    bne @close
    ldx storage_room
    bne @close
    lda #SERIAL_DATA + FILE_DRAFT   ; the warning came at the end of a block
    jsr drive_listen
    jmp @pad
@is_whole:
    lda storage_room
    cmp #FILE_BLOCK_BYTES
    bne @is_padded
@pad:
    jsr kernal_ciout        ; a 1541 loses a block for each file that just fills its last
@is_padded:
    jsr draft_check
@close:
    cmp #STORAGE_FAULT_NO_DRIVE
    beq @done
    jsr block_map_write
    lda #FILE_DRAFT
    jsr drive_close
    jsr drive_report
    jsr storage_fail
    bne draft_scratch
    lda #'R'
    jsr drive_command
    lda storage_file
    jsr file_name_send
    lda #'='
    jsr kernal_ciout
    lda #FILE_DRAFT
    jsr file_name_send
    jsr draft_check
    bne draft_scratch
    jmp other_file_scratch
@done:
    rts
.endproc

; A 1541 marks a file as closed before it marks the file's blocks as used. A power cut in between would let the
; next file take them, and scratching the draft would then free that file's. Closing a buffer marks them first.
.proc block_map_write ; cold
    lda #SERIAL_OPEN + BUFFER_CHANNEL
    jsr drive_listen
    lda #'#'
    jsr kernal_ciout
    jsr drive_finish        ; a device with no blocks may refuse, and has no need of this
    lda #BUFFER_CHANNEL
    jmp drive_close
.endproc

.proc draft_scratch ; cold
    lda #FILE_DRAFT
    jmp file_scratch
.endproc

; Turns to the slot's other file, and scratches it.
.proc other_file_scratch ; cold
    lda storage_file
    eor #FILE_A ^ FILE_B
    sta storage_file
    jmp file_scratch
.endproc

; In: A = a file.  The DOS does not follow the links of one that was never closed, so no other loses a block.
.proc file_scratch ; cold
    pha
    lda #'S'
    jsr drive_command
    pla
    jsr file_name_send
    jmp drive_finish
.endproc

; Opens both files, and chooses the newer of those that are sound.  Out: A = its fault; storage_file, storage_count.
.proc file_find ; cold
    lda #FILE_B
    sta storage_file
    sta storage_count       ; a slot's first count may be any
    jsr file_try
    cmp #STORAGE_FAULT_NO_DRIVE
    beq @done
    sta storage_b_fault
    lda storage_count
    sta storage_b_count
    dec storage_file
    jsr file_try
    cmp #STORAGE_FAULT_NO_DRIVE
    beq @done
    cmp #STORAGE_FAULT_EMPTY
    beq @take_b
    ldx storage_b_fault
    bne @done
    tax
    bne @take_b
    lda storage_count
    sec
    sbc storage_b_count
    bmi @take_b
    txa
@done:
    rts
@take_b:
    inc storage_file
    lda storage_b_count
    sta storage_count
    lda storage_b_fault
    rts
.endproc

; Opens storage_file, and reads storage_count.  Out: A = the file's fault.
.proc file_try ; cold
    lda storage_file
    jsr file_open
    jsr drive_finish
    bne @done
    lda storage_file
    jsr drive_talk
    jsr kernal_acptr
    sta storage_count
    ldx SERIAL_STATUS
    bne @is_damaged
    jsr kernal_acptr
    eor storage_count
    eor #$ff
    ora SERIAL_STATUS
    beq @judged
@is_damaged:
    lda #STORAGE_FAULT_DAMAGED
@judged:
    pha
    jsr kernal_untlk
    pla
@done:
    rts
.endproc

; In: A = a file.  Starts to open it.
.proc file_open ; cold
    pha
    ora #SERIAL_OPEN
    jsr drive_listen
    pla
    jmp file_name_send
.endproc

; In: A = a file.
.proc file_name_send ; cold
    pha
    ldy #0
@letter:
    lda storage_name,y
    beq @slot
    jsr kernal_ciout
    iny
    bne @letter
@slot:
    lda storage_slot
    clc
    adc #'1'
    jsr kernal_ciout
    pla
    clc
    adc #'A' - FILE_A
    jmp kernal_ciout
.endproc
